//! The shared device, and what the validation layer says.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::sync::{LazyLock, Mutex};

use ash::vk;

const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const ADVICE: &str = "run the tests with tests/run, or install a Vulkan 1.3 driver such as \
                      mesa-vulkan-drivers, and vulkan-validationlayers";

/// A device. It lives as long as the process.
pub struct Gpu {
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub name: String,
    pub features: vk::PhysicalDeviceFeatures,
    pub limits: vk::PhysicalDeviceLimits,
    pub(super) family: u32,
    pub(super) queue: Mutex<vk::Queue>,
    pub(super) memory: vk::PhysicalDeviceMemoryProperties,
    _loader: ash::Entry,
}

/// The device, which the first call opens.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| open(false));
    static PRINTING_GPU: LazyLock<Gpu> = LazyLock::new(|| open(true));
    if IS_PRINTING.get() { &PRINTING_GPU } else { &GPU }
}

/// Runs `work` on a second device, whose layer prints shaders' messages, and gives those.
pub fn printed_by(work: impl FnOnce()) -> Vec<String> {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    IS_PRINTING.set(true);
    work();
    // SAFETY: only the holder of the turn uses this device.
    unsafe { gpu().device.device_wait_idle().unwrap() };
    IS_PRINTING.set(false);
    std::mem::take(&mut PRINTED.lock().unwrap())
}

static PRINTED: Mutex<Vec<String>> = Mutex::new(Vec::new());

thread_local! {
    static IS_PRINTING: Cell<bool> = const { Cell::new(false) };
    /// What the layer has said to this thread, if it is one that runs jobs.
    static HEARD: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// What it has said on any other thread, which the next test to listen answers for.
static STRAY: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Fails the test if the layer has said anything since the last call.
pub fn assert_layer_silent() {
    let mut messages = HEARD.replace(Some(Vec::new())).unwrap_or_default();
    messages.append(&mut STRAY.lock().unwrap());
    assert!(messages.is_empty(), "the validation layer says:\n{}", messages.join("\n"));
}

unsafe extern "system" fn hear(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes data that is valid for the length of this call.
    let message = unsafe { (*data).message_as_c_str() }.unwrap_or_default().to_string_lossy();
    if severity == vk::DebugUtilsMessageSeverityFlagsEXT::INFO {
        PRINTED.lock().unwrap().push(message.into());
        return vk::FALSE;
    }
    HEARD.with_borrow_mut(|heard| match heard {
        Some(heard) => heard.push(message.into()),
        None => STRAY.lock().unwrap().push(message.into()),
    });
    vk::FALSE
}

fn open(prints: bool) -> Gpu {
    use vk::{
        DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
    };
    HEARD.set(Some(Vec::new()));
    // SAFETY: every structure outlives the call that reads it, and nothing made here is destroyed.
    unsafe {
        let loader = ash::Entry::load().unwrap_or_else(|error| panic!("{error}: {ADVICE}"));
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let (layers, extensions) = ([LAYER.as_ptr()], [ash::ext::debug_utils::NAME.as_ptr()]);
        let info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_layer_names(&layers)
            .enabled_extension_names(&extensions);
        let mut printf = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::DEBUG_PRINTF]);
        let info = if prints { info.push_next(&mut printf) } else { info };
        let instance =
            loader.create_instance(&info, None).unwrap_or_else(|error| panic!("{error}: {ADVICE}"));
        let messenger = vk::DebugUtilsMessengerCreateInfoEXT::default()
            // A layer that prints warns of each feature that it turns on for that.
            .message_severity(
                Severity::ERROR | if prints { Severity::INFO } else { Severity::WARNING },
            )
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(hear));
        let debug = ash::ext::debug_utils::Instance::new(&loader, &instance);
        debug.create_debug_utils_messenger(&messenger, None).unwrap();

        let usable = |physical| {
            let properties = instance.get_physical_device_properties(physical);
            let families = instance.get_physical_device_queue_family_properties(physical);
            let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
            let family = families.iter().position(|family| family.queue_flags.contains(both))?;
            (properties.api_version >= vk::API_VERSION_1_3).then_some((
                physical,
                properties,
                family as u32,
            ))
        };
        let devices = instance.enumerate_physical_devices().unwrap_or_default();
        let (physical, properties, family) =
            devices.into_iter().find_map(usable).unwrap_or_else(|| panic!("no device: {ADVICE}"));

        let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
        let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
        let all = vk::PhysicalDeviceFeatures2::default();
        let mut all = all.push_next(&mut v11).push_next(&mut v12).push_next(&mut v13);
        instance.get_physical_device_features2(physical, &mut all);
        let features = all.features.robust_buffer_access(false);
        v13.robust_image_access = vk::FALSE;
        (v11.p_next, v12.p_next, v13.p_next) = Default::default();
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0])];
        let info =
            vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&features);
        let info = info.push_next(&mut v11).push_next(&mut v12).push_next(&mut v13);
        let device = instance.create_device(physical, &info, None).unwrap();
        Gpu {
            name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into(),
            features,
            limits: properties.limits,
            family,
            queue: Mutex::new(device.get_device_queue(family, 0)),
            memory: instance.get_physical_device_memory_properties(physical),
            instance,
            physical,
            device,
            _loader: loader,
        }
    }
}

impl Gpu {
    /// Whether images of `format`, with so many samples, can be made for `usage`.
    pub fn supports(&self, format: vk::Format, usage: vk::ImageUsageFlags, samples: u32) -> bool {
        let (kind, tiling) = (vk::ImageType::TYPE_2D, vk::ImageTiling::OPTIMAL);
        // SAFETY: a query of this instance's own device.
        let found = unsafe {
            let (physical, flags) = (self.physical, vk::ImageCreateFlags::empty());
            self.instance.get_physical_device_image_format_properties(
                physical, format, kind, tiling, usage, flags,
            )
        };
        found.is_ok_and(|it| it.sample_counts.contains(vk::SampleCountFlags::from_raw(samples)))
    }
}
