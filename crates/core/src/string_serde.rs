//! Serialization of a type through its text form.

/// Implements the conversions that `#[serde(try_from = "String", into = "String")]` requires,
/// using the type's `FromStr` and `Display`.
macro_rules! impl_string_conversions {
    ($target:ty) => {
        impl TryFrom<String> for $target {
            type Error = <$target as std::str::FromStr>::Err;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                text.parse()
            }
        }

        impl From<$target> for String {
            fn from(value: $target) -> String {
                value.to_string()
            }
        }
    };
}

pub(crate) use impl_string_conversions;
