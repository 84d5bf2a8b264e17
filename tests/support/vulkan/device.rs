//! The shared device, and what the validation layer says.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::sync::{LazyLock, Mutex};

use ash::vk;
use clsl::{Feature, Reflection};

const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const ADVICE: &str = "run the tests with tests/run, or install a Vulkan 1.3 driver such as \
                      mesa-vulkan-drivers, and vulkan-validationlayers";

/// A device. It lives as long as the process.
pub struct Gpu {
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub name: String,
    pub driver_version: u32,
    pub features: vk::PhysicalDeviceFeatures,
    pub limits: vk::PhysicalDeviceLimits,
    pub(super) family: u32,
    pub(super) queue: Mutex<vk::Queue>,
    pub(super) memory: vk::PhysicalDeviceMemoryProperties,
    _loader: ash::Entry,
}

/// The device, which the first call opens.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| open(Purpose::Plain));
    static PRINTING_GPU: LazyLock<Gpu> = LazyLock::new(|| open(Purpose::Printing));
    static OLD_GPU: LazyLock<Gpu> = LazyLock::new(|| open(Purpose::Vulkan11));
    match PURPOSE.get() {
        Purpose::Plain => &GPU,
        Purpose::Printing => &PRINTING_GPU,
        Purpose::Vulkan11 => &OLD_GPU,
        Purpose::Own(gpu) => gpu,
    }
}

/// Which of the devices.
#[derive(Clone, Copy)]
enum Purpose {
    Plain,
    Printing,
    Vulkan11,
    Own(&'static Gpu),
}

/// Runs `work` on a device that has only the features that the reflection of `program` lists, so
/// that the layer finds any that it leaves out. Or returns those that the device lacks, once the
/// driver has refused them too.
pub fn on_device_for(program: &Reflection, work: impl FnOnce()) -> Vec<Feature> {
    let Gpu { instance, physical, family, .. } = gpu();
    assert_layer_silent();
    let mut features = clsl::ash::DeviceFeatures::new(&[program]);
    // The harness draws with these.
    features.vulkan_1_3.dynamic_rendering = vk::TRUE;
    features.core = features.core.multi_draw_indirect(true).draw_indirect_first_instance(true);
    let extensions = Vec::from_iter(features.extensions().iter().map(|name| name.as_ptr()));
    let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(*family);
    let queues = [queue.queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
    let info = features.enable(info.enabled_extension_names(&extensions));
    // SAFETY: every structure outlives its call, and each job has ended when `work` returns.
    unsafe {
        let missing = clsl::ash::missing_features(instance, *physical, program);
        let made = instance.create_device(*physical, &info, None);
        if !missing.is_empty() {
            assert!(made.is_err(), "the driver has {missing:?} after all");
            HEARD.set(Some(Vec::new()));
            return missing;
        }
        let (device, shared) = (made.unwrap(), gpu());
        let own = Box::leak(Box::new(Gpu {
            instance: instance.clone(),
            queue: Mutex::new(device.get_device_queue(*family, 0)),
            device,
            name: shared.name.clone(),
            _loader: shared._loader.clone(),
            ..*shared
        }));
        PURPOSE.set(Purpose::Own(own));
        work();
        PURPOSE.set(Purpose::Plain);
        own.device.destroy_device(None);
        assert_layer_silent();
        missing
    }
}

/// Runs `work`, which only dispatches, on a device that is opened as Vulkan 1.1.
pub fn as_vulkan_1_1<T>(work: impl FnOnce() -> T) -> T {
    PURPOSE.set(Purpose::Vulkan11);
    let result = work();
    PURPOSE.set(Purpose::Plain);
    result
}

clsl::clsl! {
    // It needs what the tests' programs do of Vulkan 1.1's extensions.
    (define-shader divide (:compute :workgroup-size (1)) (&uniform (x :float :storage :read-write))
      (setf x (/ x)))
    (define-program dividing :compute divide :targets (:vulkan-1.1))
}

/// Runs `work` on a second device, whose layer prints shaders' messages, and gives those.
pub fn printed_by(work: impl FnOnce()) -> Vec<String> {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    PURPOSE.set(Purpose::Printing);
    work();
    // SAFETY: only the holder of the turn uses this device.
    unsafe { gpu().device.device_wait_idle().unwrap() };
    PURPOSE.set(Purpose::Plain);
    std::mem::take(&mut PRINTED.lock().unwrap())
}

static PRINTED: Mutex<Vec<String>> = Mutex::new(Vec::new());

thread_local! {
    static PURPOSE: Cell<Purpose> = const { Cell::new(Purpose::Plain) };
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

fn open(purpose: Purpose) -> Gpu {
    use vk::{
        DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
    };
    HEARD.set(Some(Vec::new()));
    let (prints, is_old) =
        (matches!(purpose, Purpose::Printing), matches!(purpose, Purpose::Vulkan11));
    let mut old = clsl::ash::DeviceFeatures::new(&[&dividing::PROGRAM]);
    let version = if is_old { old.api_version() } else { vk::API_VERSION_1_3 };
    // SAFETY: every structure outlives the call that reads it, and nothing made here is destroyed.
    unsafe {
        let loader = ash::Entry::load().unwrap_or_else(|error| panic!("{error}: {ADVICE}"));
        let application = vk::ApplicationInfo::default().api_version(version);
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
        let mut all = vk::PhysicalDeviceFeatures2::default();
        if !is_old {
            all = all.push_next(&mut v11).push_next(&mut v12).push_next(&mut v13);
        }
        instance.get_physical_device_features2(physical, &mut all);
        let features = all.features.robust_buffer_access(false);
        v13.robust_image_access = vk::FALSE;
        (v11.p_next, v12.p_next, v13.p_next) = Default::default();
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0])];
        let info =
            vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&features);
        let extensions = Vec::from_iter(old.extensions().iter().map(|name| name.as_ptr()));
        old.core = features;
        let info = match is_old {
            true => old.enable(info.enabled_extension_names(&extensions)),
            false => info.push_next(&mut v11).push_next(&mut v12).push_next(&mut v13),
        };
        let device = instance.create_device(physical, &info, None).unwrap();
        Gpu {
            name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into(),
            driver_version: properties.driver_version,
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
