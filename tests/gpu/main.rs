//! Both renderers on a real device, with the validation layer on. `tests/vk_layer_settings.txt` makes any
//! of its messages stop the run.

mod appearance;
mod blending;
mod crowd;
mod culling;
mod detail;
mod effects;
#[cfg(feature = "fbx")]
#[path = "../common/fbx_file.rs"]
mod fbx_file;
#[cfg(feature = "fbx")]
mod fbx_materials;
mod frames;
#[path = "../common/gltf_file.rs"]
mod gltf_file;
mod gltf_materials;
mod lighting;
mod maps;
mod misuse;
mod overrides;
mod panel;
mod population;
mod poses;
#[path = "../common/random.rs"]
mod random;
mod rigs;
mod shading;
mod skinned;
#[cfg(feature = "tracing")]
mod spans;
mod stats;
mod studio;
mod textures;
mod visibility;

#[cfg(target_os = "linux")]
#[test]
fn the_validation_layer_is_loaded_and_will_stop_on_a_message() {
    let _gpu = throng::Headless::with_validation().unwrap();
    let loaded = std::fs::read_to_string("/proc/self/maps").unwrap();
    assert!(loaded.contains("VkLayer_khronos_validation"), "install vulkan-validationlayers");
    let settings = std::env::var("VK_LAYER_SETTINGS_PATH").expect("set by .cargo/config.toml");
    assert!(std::fs::read_to_string(settings).unwrap().contains("VK_DBG_LAYER_ACTION_BREAK"));
}
