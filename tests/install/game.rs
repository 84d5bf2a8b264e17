//! A stranger's first program.

clsl::clsl! { (include "triangle.clsl") }

fn main() {
    let corner = triangle::Vertex { corner: [0.5, -0.5], paint: [1.0, 0.0, 0.0] };
    assert_eq!(clsl::bytemuck::cast::<_, [f32; 5]>(corner), [0.5, -0.5, 1.0, 0.0, 0.0]);
    let material = triangle::Material { tint: [1.0, 0.75, 0.25], strength: 0.5 };
    assert_eq!(
        clsl::bytemuck::cast::<_, [f32; 4]>(material.pack_uniforms()),
        [1.0, 0.75, 0.25, 0.5]
    );
    std::fs::write("vertex.spv", clsl::bytemuck::cast_slice(triangle::VERTEX_SPIRV)).unwrap();
    std::fs::write("triangle.wgsl", triangle::WGSL).unwrap();
}
