//! The one way in which a Direct3D enumeration is declared.

/// Declares an enum whose variants carry Direct3D's numbers and names, with lookups both ways.
macro_rules! d3d_enum {
    (
        $(#[$meta:meta])*
        $vis:vis enum $type:ident: $repr:ty {
            $($(#[$variant_meta:meta])* $variant:ident = $code:literal, $name:literal;)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr($repr)]
        $vis enum $type {
            $($(#[$variant_meta])* $variant = $code,)+
        }

        #[allow(dead_code, unreachable_pub, reason = "a private enum may not need every lookup")]
        impl $type {
            /// Every value, in the order of Direct3D's numbers.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The value that Direct3D numbers `code`.
            pub const fn from_code(code: $repr) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)+
                    _ => None,
                }
            }

            /// The value called `name`, in any letter case and without Direct3D's prefix.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.name().eq_ignore_ascii_case(name))
            }

            /// Direct3D's number for this value.
            pub const fn code(self) -> $repr {
                self as $repr
            }

            /// Direct3D's name for this value, without its prefix.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

pub(crate) use d3d_enum;
