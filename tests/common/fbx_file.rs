//! Writes small ASCII FBX files.

#![allow(dead_code, reason = "each binary uses a part")]

use std::fmt::Display;

use throng::Rig;

pub const ROOT: usize = 0;
pub const METRES: f64 = 100.0;
pub const CENTIMETRES: f64 = 1.0;
const TICKS_PER_SECOND: f64 = 46_186_158_000.0;

pub struct Fbx {
    settings: String,
    objects: Vec<String>,
    connections: String,
}

/// A property of one or three numbers.
pub fn property(name: &str, values: &[f64]) -> String {
    let kind = if values.len() == 3 { "Vector3D" } else { "double" };
    format!("P: \"{name}\", \"{kind}\", \"\", \"A\",{}\n", list(values))
}

pub fn integer(name: &str, value: i64) -> String {
    format!("P: \"{name}\", \"int\", \"Integer\", \"\",{value}\n")
}

pub fn properties(all: &[String]) -> String {
    format!("Properties70: {{\n{}}}\n", all.concat())
}

pub fn array(name: &str, values: &[impl Display]) -> String {
    format!("{name}: *{} {{\na: {}\n}}\n", values.len(), list(values))
}

fn list(values: &[impl Display]) -> String {
    Vec::from_iter(values.iter().map(ToString::to_string)).join(",")
}

fn ticks(seconds: f64) -> i64 {
    (seconds * TICKS_PER_SECOND) as i64
}

impl Fbx {
    pub fn new(unit: f64) -> Self {
        Self::with_axes(unit, [(0, 1), (1, 1), (2, 1)])
    }

    /// Right, up and front, each as an axis and a sign.
    pub fn with_axes(unit: f64, axes: [(i64, i64); 3]) -> Self {
        let mut settings = vec![property("UnitScaleFactor", &[unit])];
        for (name, (axis, sign)) in ["CoordAxis", "UpAxis", "FrontAxis"].into_iter().zip(axes) {
            settings.extend([integer(name, axis), integer(&format!("{name}Sign"), sign)]);
        }
        Self { settings: properties(&settings), objects: Vec::new(), connections: String::new() }
    }

    /// Adds an object such as `Model::hips`, and returns its id.
    pub fn add(&mut self, class: &str, name: &str, subclass: &str, body: &str) -> usize {
        let id = self.objects.len() + 1;
        self.objects
            .push(format!("{class}: {id}, \"{class}::{name}\", \"{subclass}\" {{\n{body}}}\n"));
        id
    }

    pub fn connect(&mut self, child: usize, parent: usize) -> usize {
        self.connections += &format!("C: \"OO\",{child},{parent}\n");
        child
    }

    pub fn drive(&mut self, source: usize, target: usize, property: &str) {
        self.connections += &format!("C: \"OP\",{source},{target}, \"{property}\"\n");
    }

    pub fn node(&mut self, name: &str, parent: usize, own: &[String]) -> usize {
        let node = self.add("Model", name, "Null", &properties(own));
        self.connect(node, parent)
    }

    /// Gives a node one polygon, and returns the geometry.
    pub fn polygon(&mut self, node: usize, corners: &[[f64; 3]], layers: &str) -> usize {
        let mut indices = Vec::from_iter(0..corners.len() as i32);
        indices[corners.len() - 1] = -(corners.len() as i32);
        let body =
            array("Vertices", corners.as_flattened()) + &array("PolygonVertexIndex", &indices);
        let geometry = self.add("Geometry", "", "Mesh", &(body + layers));
        self.connect(geometry, node)
    }

    /// A right triangle at the origin, with legs of `size` along X and Y.
    pub fn triangle(&mut self, node: usize, size: f64) -> usize {
        self.polygon(node, &[[0.0; 3], [size, 0.0, 0.0], [0.0, size, 0.0]], "")
    }

    /// Binds some vertices to a joint that was `height` above the mesh's origin.
    pub fn skin(&mut self, geometry: usize, joint: usize, height: f64, vertices: &[u32]) {
        let lift = |y: f64| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., y, 0., 1.];
        let body = array("Indexes", vertices)
            + &array("Weights", &vec![1.0; vertices.len()])
            + &array("Transform", &lift(-height))
            + &array("TransformLink", &lift(height));
        let skin = self.add("Deformer", "", "Skin", "");
        let cluster = self.add("Deformer", "", "Cluster", &body);
        for (child, parent) in [(skin, geometry), (cluster, skin), (joint, cluster)] {
            self.connect(child, parent);
        }
    }

    /// Adds a take, and returns its layer.
    pub fn take(&mut self, name: &str, start: f64, stop: f64) -> usize {
        let time = |name, at| format!("P: \"{name}\", \"KTime\", \"Time\", \"\",{}\n", ticks(at));
        let range = properties(&[time("LocalStart", start), time("LocalStop", stop)]);
        let stack = self.add("AnimationStack", name, "", &range);
        let layer = self.add("AnimationLayer", "", "", "");
        self.connect(layer, stack)
    }

    /// Adds linear keys to one channel of a property, such as `("Lcl Rotation", "Y")`.
    pub fn animate(
        &mut self,
        layer: usize,
        target: usize,
        what: (&str, &str),
        keys: &[(f64, f64)],
    ) {
        let body = array("KeyTime", &Vec::from_iter(keys.iter().map(|key| ticks(key.0))))
            + &array("KeyValueFloat", &Vec::from_iter(keys.iter().map(|key| key.1)))
            + &array("KeyAttrFlags", &[4])
            + &array("KeyAttrDataFloat", &[0; 4])
            + &array("KeyAttrRefCount", &[keys.len()]);
        let curve = self.add("AnimationCurve", "", "", &body);
        let value = self.add("AnimationCurveNode", "", "", "");
        self.connect(value, layer);
        self.drive(value, target, what.0);
        self.drive(curve, value, &format!("d|{}", what.1));
    }

    pub fn text(&self) -> String {
        let (settings, objects, connections) =
            (&self.settings, self.objects.concat(), &self.connections);
        format!(
            "; FBX 7.5.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7500\n\
             Creator: \"FBX SDK/FBX Plugins version 2020.0\"\n}}\n\
             GlobalSettings: {{\n{settings}}}\nObjects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n"
        )
    }

    pub fn load(&self) -> Rig {
        Rig::from_bytes("test.fbx", self.text().as_bytes()).unwrap()
    }
}
