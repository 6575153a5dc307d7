//! The games' settings as fields of requests and replies.
//!
//! They stand beside a message's own fields, but are known only from the catalog. serde's `flatten` could
//! read them, at the price of `deny_unknown_fields` and of the place in an error. So a [`Splitter`] stands
//! between the JSON and the message's derived code, and takes the settings out as they pass.

use std::fmt;

use outflank_engines::catalog;
use outflank_rules::game::Settings;
use outflank_rules::game::settings::{Setting, SettingValue, ValueType};
use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serializer};

use super::json::Number;

/// Which message is being read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Message {
    /// It may have any setting, and no unknown field.
    Request,
    /// It has only the settings that bots are told, and its unknown fields are ignored.
    BotRequest,
}

impl Message {
    fn settings(self) -> impl Iterator<Item = &'static Setting> {
        catalog::settings().iter().filter(move |setting| self == Message::Request || setting.is_told_to_bots)
    }
}

/// Deserializes a struct from `inner`, and moves the settings among its fields into `settings`.
pub(super) struct Splitter<'a, T> {
    inner: T,
    message: Message,
    settings: &'a mut Settings,
    /// The struct's own fields.
    fields: &'static [&'static str],
    /// The settings that have been read, including null ones, so that a duplicate is refused.
    seen: Vec<&'static str>,
}

impl<'a, T> Splitter<'a, T> {
    pub(super) fn new(inner: T, message: Message, settings: &'a mut Settings) -> Self {
        Splitter { inner, message, settings, fields: &[], seen: Vec::new() }
    }
}

// serde hands over from the deserializer to the visitor to the map, and the splitter wraps each in turn.

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Splitter<'_, D> {
    type Error = D::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        let visitor = Splitter { fields, ..Splitter::new(visitor, self.message, self.settings) };
        self.inner.deserialize_struct(name, fields, visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.inner.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Splitter<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.inner.expecting(f)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        let map = Splitter { fields: self.fields, ..Splitter::new(map, self.message, self.settings) };
        self.inner.visit_map(map)
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Splitter<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) =
            self.inner.next_key_seed(KeyReader { message: self.message, fields: self.fields })?
        {
            match key {
                Key::Field(name) => return seed.deserialize(StrDeserializer::new(name)).map(Some),
                Key::Setting(setting) => self.read_setting(setting)?,
                Key::Unknown => _ = self.inner.next_value::<IgnoredAny>()?,
            }
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.next_value_seed(seed)
    }
}

impl<'de, A: MapAccess<'de>> Splitter<'_, A> {
    fn read_setting(&mut self, setting: &Setting) -> Result<(), A::Error> {
        if self.seen.contains(&setting.name) {
            return Err(Error::duplicate_field(setting.name));
        }
        self.seen.push(setting.name);

        let value = match setting.value_type {
            ValueType::Word => self.inner.next_value::<Option<_>>()?.map(SettingValue::Word),
            ValueType::Count => {
                self.inner.next_value::<Option<_>>()?.map(|Count(count)| SettingValue::Count(count))
            }
            ValueType::Number { .. } => self.inner.next_value::<Option<_>>()?.map(SettingValue::Number),
        };
        if let Some(value) = value {
            self.settings.set(setting.name, value);
        }
        Ok(())
    }
}

/// A whole number that is refused in plain words where it is out of range.
#[derive(Deserialize)]
#[serde(try_from = "i64")]
struct Count(u8);

impl TryFrom<i64> for Count {
    type Error = String;

    fn try_from(number: i64) -> Result<Count, String> {
        let refusal = |_| format!("invalid value: integer `{number}`, expected a whole number from 0 to 255");
        u8::try_from(number).map(Count).map_err(refusal)
    }
}

enum Key {
    Field(&'static str),
    Setting(&'static Setting),
    Unknown,
}

/// Tells whether a key is one of the struct's fields, a setting, or unknown.
struct KeyReader {
    message: Message,
    fields: &'static [&'static str],
}

impl<'de> DeserializeSeed<'de> for KeyReader {
    type Value = Key;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Key, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for KeyReader {
    type Value = Key;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a field's name")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Key, E> {
        if let Some(field) = self.fields.iter().find(|&&field| field == name) {
            return Ok(Key::Field(field));
        }
        if let Some(setting) = self.message.settings().find(|setting| setting.name == name) {
            return Ok(Key::Setting(setting));
        }
        if self.message == Message::BotRequest {
            return Ok(Key::Unknown);
        }

        let known = self.fields.iter().copied().chain(self.message.settings().map(|setting| setting.name));
        let known = known.collect::<Vec<_>>().join("`, `");
        Err(E::custom(format_args!("unknown field `{name}`, expected one of `{known}`")))
    }
}

/// Writes settings as the fields of a state, where a whole number has no fraction.
pub(super) fn write_in_state<S: Serializer>(settings: &Settings, serializer: S) -> Result<S::Ok, S::Error> {
    let mut fields = serializer.serialize_map(None)?;
    for (name, value) in settings.iter() {
        match value {
            SettingValue::Number(number) => fields.serialize_entry(name, &Number(number))?,
            value => fields.serialize_entry(name, &value)?,
        }
    }
    fields.end()
}

pub(super) fn write_in_bot_request<S: Serializer>(
    settings: &Settings,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(settings.iter())
}
