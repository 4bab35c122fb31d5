//! Fitting any number of layers into the few that a character has.

use super::{CharacterState, Layer, MAX_LAYERS};

/// Keeps the heaviest layers pushed into it, in their order, and always a plain one if there is any.
pub(crate) struct LayerStack {
    layers: [Layer; MAX_LAYERS + 1],
    len: usize,
    heaviest_dropped_plain: f32,
}

impl LayerStack {
    #[inline]
    pub fn new() -> Self {
        Self { layers: [Layer::UNUSED; MAX_LAYERS + 1], len: 0, heaviest_dropped_plain: 0.0 }
    }

    #[inline(always)]
    pub fn push(&mut self, layer: Layer) {
        if layer.weight > 0.0 {
            self.layers[self.len] = layer;
            self.len += 1;
            if self.len > MAX_LAYERS {
                self.drop_lightest();
            }
        }
    }

    #[cold]
    fn drop_lightest(&mut self) {
        let plain_count = self.layers.iter().filter(|layer| !layer.is_overlay()).count();
        let (index, &lightest) = (self.layers.iter().enumerate().rev())
            .filter(|(_, layer)| layer.is_overlay() || plain_count > 1)
            .min_by(|(_, a), (_, b)| a.weight.total_cmp(&b.weight))
            .expect("at most one is kept for being the last plain layer");
        if !lightest.is_overlay() {
            self.heaviest_dropped_plain = self.heaviest_dropped_plain.max(lightest.weight);
        }
        self.layers[index..].rotate_left(1);
        self.len -= 1;
    }

    #[inline]
    pub fn into_layers(self) -> impl Iterator<Item = Layer> {
        (0..self.len).map(move |index| self.layer(index))
    }

    /// Replaces a character's layers.
    #[inline(always)]
    pub fn write_to(&self, state: &mut CharacterState) {
        for (index, place) in state.layers.iter_mut().enumerate() {
            *place = if index < self.len { self.layer(index) } else { Layer::UNUSED };
        }
        state.layer_count = self.len as u8;
    }

    /// Plain weights count from that of the layer left out, so two layers trade places at next to no
    /// weight and the pose does not jump. A sliver remains in case all are equal.
    #[inline(always)]
    fn layer(&self, index: usize) -> Layer {
        let layer = self.layers[index];
        let floor = if layer.is_overlay() { 0.0 } else { self.heaviest_dropped_plain * 0.999 };
        layer.with_weight(layer.weight - floor)
    }
}
