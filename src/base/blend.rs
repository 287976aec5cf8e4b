use super::params::{ANY, choice, settings};

choice! {
    /// How a layer's colour meets what is under it. Blending is in gamma space, with premultiplied alpha.
    #[derive(Copy, Eq, Hash)]
    pub enum Blend {
        /// Covers what is under it.
        Normal,
        /// Adds light.
        Add,
        /// Darkens.
        Multiply,
        /// Lightens, without burning out.
        Screen,
        /// A raw pair of factors. As in Cocos, the texture is premultiplied and the vertex colour is not.
        Custom(Factors),
    }
}

settings! {
    /// The result is source × `source` + destination × `destination`.
    #[derive(Copy, Eq, Hash)]
    pub struct Factors {
        "" {
            /// What the layer's colour is multiplied by.
            source: Factor = Factor::SourceAlpha => ANY;
            /// What the colour under it is multiplied by.
            destination: Factor = Factor::One => ANY;
        }
    }
}

choice! {
    /// An OpenGL blend factor. The destination counts as opaque, as a game's screen is.
    #[derive(Copy, Eq, Hash)]
    pub enum Factor {
        /// 0.
        Zero,
        /// 1.
        One,
        /// The layer's colour.
        SourceColor,
        /// One minus the layer's colour.
        OneMinusSourceColor,
        /// The layer's alpha.
        SourceAlpha,
        /// One minus the layer's alpha.
        OneMinusSourceAlpha,
        /// The colour underneath.
        DestinationColor,
        /// One minus the colour underneath.
        OneMinusDestinationColor,
        /// The alpha underneath.
        DestinationAlpha,
        /// One minus the alpha underneath.
        OneMinusDestinationAlpha,
        /// The lesser of the layer's alpha and one minus the alpha underneath.
        SourceAlphaSaturate,
    }
}

impl Blend {
    /// The factors for a renderer. Those that read the destination's alpha are already resolved to `One` or `Zero`.
    pub fn factors(self) -> Factors {
        let (source, destination) = match self {
            Self::Normal => (Factor::One, Factor::OneMinusSourceAlpha),
            Self::Add => (Factor::One, Factor::One),
            Self::Multiply => (Factor::DestinationColor, Factor::OneMinusSourceAlpha),
            Self::Screen => (Factor::One, Factor::OneMinusSourceColor),
            Self::Custom(raw) => (raw.source, raw.destination),
        };
        let on_opaque = |factor| match factor {
            Factor::DestinationAlpha => Factor::One,
            Factor::OneMinusDestinationAlpha | Factor::SourceAlphaSaturate => Factor::Zero,
            other => other,
        };
        Factors { source: on_opaque(source), destination: on_opaque(destination) }
    }

    /// Whether a renderer multiplies the vertex colour by its alpha before it tints the premultiplied texture.
    pub fn premultiplies_color(self) -> bool {
        !matches!(self, Self::Custom(_))
    }
}
