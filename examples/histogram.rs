//! Counts the lengths of the Collatz sequences that start below 100,000, on the GPU.

use clsl::wgpu::{BindGroup, ComputePipeline, Error, Storage, Uniforms};

clsl::clsl! {
    (define-function collatz-length ((n :uint))
      (dotimes (steps 1000 steps)
        (when (<= n 1) (return steps))
        (setf n (if (evenp n) (ash n -1) (1+ (* 3 n))))))

    (define-shader tally (:compute :workgroup-size (64))
        (&uniform (starts (:array :uint) :storage :read)
                  (bars (:array :uint 12) :storage :read-write)
                  (bar-width :int))
      (let ((i (x (global-invocation-id))))
        (when (< i (length starts))
          (atomic-incf (aref bars (floor (collatz-length (aref starts i)) bar-width))))))

    (define-program histogram :compute tally)
}

/// How many sequences take 0 to 29 steps, 30 to 59, and so on.
pub fn count(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<[u32; 12], Error> {
    let numbers = Vec::from_iter(1..100_000);
    let (starts, bars) = (&Storage::from_slice(device, &numbers)?, &Storage::zeroed(device)?);
    let uniforms = &Uniforms::new(device, &histogram::Material { bar_width: 30 });
    let group = BindGroup::new(device, histogram::MaterialBindings { uniforms, starts, bars });
    let workgroups = histogram::PROGRAM.workgroups_for([numbers.len() as u32, 1, 1]);
    let pipeline = ComputePipeline::new(device, histogram::PROGRAM)?;
    pipeline.dispatch(device, queue, &group, workgroups)?;
    bars.read(device, queue)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    for (steps, count) in (0..).step_by(30).zip(count(&device, &queue)?) {
        println!("{steps:3} {count:5} {}", "#".repeat(count.div_ceil(500) as usize));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use clsl::cpu::Run;

    use super::*;

    #[test]
    fn the_lengths_are_the_known_ones() {
        assert_eq!([1, 2, 3, 6, 7, 27].map(cpu::collatz_length), [0, 1, 7, 8, 16, 111]);
    }

    #[test]
    fn each_start_is_counted_in_its_bar() -> Result<(), clsl::cpu::Error> {
        let mut bars = [0; 12];
        Run::new()
            .block(&histogram::Material { bar_width: 10 })
            .slice::<u32>("starts", &[1, 2, 3, 6, 7, 27])
            .value_mut::<[u32; 12]>("bars", &mut bars)
            .dispatch(histogram::PROGRAM, [1, 1, 1])?;
        assert_eq!(bars, [4, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
        Ok(())
    }
}
