//! Materials for UI nodes.

use bevy::prelude::*;

use crate::shaders::Kind;
use crate::{ClslProgram, reload};

/// Adds the material `M`.
pub fn install<M: ClslProgram + UiMaterial<Data = ()>>(app: &mut App) {
    reload::follow::<M>(app, Kind::Ui, |_| {});
    app.add_plugins(UiMaterialPlugin::<M>::default());
}

#[doc(hidden)]
#[macro_export]
macro_rules! __ui_material {
    ($name:ident $($rest:tt)*) => {
        $crate::__struct! { Asset TypePath, ui::install, {} $name $($rest)* }
        $crate::__as_bind_group! { $name, (), |_| (), }

        impl $crate::__private::bevy::prelude::UiMaterial for $name {
            $crate::__shaders! { Fragment: fragment_shader; }
        }
    };
}
