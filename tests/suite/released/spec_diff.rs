//! Finds what a newer OpenAPI document would break for a client of an older one.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

/// One sentence for each break, such as `State.board: is gone`.
pub fn breaks(old: &Value, new: &Value) -> BTreeSet<String> {
    let mut diff = Diff { old, new, compared: BTreeSet::new(), breaks: BTreeSet::new() };

    for (path, methods) in entries(&old["paths"]) {
        for (method, operation) in entries(methods) {
            let place = format!("{} {path}", method.to_uppercase());
            diff.operation(&place, operation, &new["paths"][path][method]);
        }
    }

    // A schema that no route refers to describes the lines of a stream, so it is a reply.
    for (name, _) in entries(&old["components"]["schemas"]) {
        if !diff.compared.contains(&(name, Direction::Request)) {
            diff.named_schema(name, Direction::Reply);
        }
    }
    diff.breaks
}

/// A request may come to allow more than it did, and a reply to promise more; never the reverse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Direction {
    Request,
    Reply,
}

struct Diff<'a> {
    old: &'a Value,
    new: &'a Value,
    compared: BTreeSet<(&'a str, Direction)>,
    breaks: BTreeSet<String>,
}

impl<'a> Diff<'a> {
    fn report(&mut self, place: &str, what: impl AsRef<str>) {
        self.breaks.insert(format!("{place}: {}", what.as_ref()));
    }

    /// Whether `new` is there at all; its absence is reported.
    fn remains(&mut self, place: &str, new: &Value) -> bool {
        if new.is_null() {
            self.report(place, "is gone");
        }
        !new.is_null()
    }

    fn operation(&mut self, place: &str, old: &'a Value, new: &'a Value) {
        if !self.remains(place, new) {
            return;
        }

        // Generated clients name their functions and modules after these two.
        for key in ["operationId", "tags"] {
            if old[key] != new[key] {
                self.report(place, format!("{key} was {} and is {}", old[key], new[key]));
            }
        }
        if is_open_to_all(old) && !is_open_to_all(new) {
            self.report(place, "needs credentials");
        }

        self.parameters(place, old, new);

        let body = format!("{place} body");
        self.requirement(&body, &old["requestBody"], &new["requestBody"]);
        self.content(&body, &old["requestBody"], &new["requestBody"], Direction::Request);

        for (status, response) in entries(&old["responses"]) {
            self.response(&format!("{place} {status}"), response, &new["responses"][status]);
        }
    }

    fn parameters(&mut self, place: &str, old: &'a Value, new: &'a Value) {
        let by_place = |operation: &'a Value| -> BTreeMap<String, &'a Value> {
            let label = |parameter: &Value| {
                format!("{place} {} {}", text(&parameter["in"]), text(&parameter["name"]))
            };
            items(&operation["parameters"]).iter().map(|parameter| (label(parameter), parameter)).collect()
        };
        let (old, new) = (by_place(old), by_place(new));

        for (place, parameter) in &old {
            match new.get(place) {
                Some(kept) => self.schema(place, &parameter["schema"], &kept["schema"], Direction::Request),
                None => self.report(place, "is gone"),
            }
        }
        for (place, parameter) in &new {
            self.requirement(place, old.get(place).unwrap_or(&&Value::Null), parameter);
        }
    }

    fn requirement(&mut self, place: &str, old: &Value, new: &Value) {
        if new["required"] == true && old["required"] != true {
            self.report(place, "is now required");
        }
    }

    fn response(&mut self, place: &str, old: &'a Value, new: &'a Value) {
        if !self.remains(place, new) {
            return;
        }
        self.content(place, old, new, Direction::Reply);
        self.schemas_by_key(place, &old["headers"], &new["headers"], Direction::Reply);
    }

    fn content(&mut self, place: &str, old: &'a Value, new: &'a Value, direction: Direction) {
        self.schemas_by_key(place, &old["content"], &new["content"], direction);
    }

    /// Compares two maps of media types, or of headers.
    fn schemas_by_key(&mut self, place: &str, old: &'a Value, new: &'a Value, direction: Direction) {
        for (key, entry) in entries(old) {
            let place = format!("{place} {key}");
            if self.remains(&place, &new[key]) {
                self.schema(&place, &entry["schema"], &new[key]["schema"], direction);
            }
        }
    }

    fn named_schema(&mut self, name: &'a str, direction: Direction) {
        let (old, new) = (component(self.old, name), component(self.new, name));
        if self.compared.insert((name, direction)) && self.remains(name, new) {
            self.shape(name, &Shape::of(old, self.old), &Shape::of(new, self.new), direction);
        }
    }

    fn schema(&mut self, place: &str, old: &'a Value, new: &'a Value, direction: Direction) {
        let (old, new) = (Shape::of(old, self.old), Shape::of(new, self.new));

        match direction {
            Direction::Request if old.nullable && !new.nullable => self.report(place, "no longer takes null"),
            Direction::Reply if new.nullable && !old.nullable => self.report(place, "may now be null"),
            _ => {}
        }

        // Generated clients name their classes after the schemas.
        match old.name {
            Some(name) if new.name == old.name => self.named_schema(name, direction),
            Some(name) => self.report(place, format!("is no longer a {name}")),
            None => self.shape(place, &old, &new, direction),
        }
    }

    fn shape(&mut self, place: &str, old: &Shape<'a>, new: &Shape<'a>, direction: Direction) {
        if old.types.is_empty() && direction == Direction::Reply {
            return;
        }
        if old.type_name() != new.type_name() {
            return self.report(place, format!("was {} and is {}", old.type_name(), new.type_name()));
        }

        self.values(place, old.keyword("enum"), new.keyword("enum"), direction);
        self.fields(place, old, new, direction);
        if direction == Direction::Request {
            self.constraints(place, old, new);
        }
        for inner in ["items", "additionalProperties"] {
            if old.keyword(inner).is_object() {
                self.schema(&format!("{place}[]"), old.keyword(inner), new.keyword(inner), direction);
            }
        }
    }

    fn values(&mut self, place: &str, old: &Value, new: &Value, direction: Direction) {
        match (old.as_array(), new.as_array(), direction) {
            (None, Some(_), Direction::Request) => self.report(place, "now takes only listed values"),
            (Some(_), None, _) => self.report(place, "no longer lists its values"),
            (Some(old), Some(new), _) => {
                for lost in old.iter().filter(|value| !new.contains(value)) {
                    self.report(place, format!("lost the value {}", text(lost)));
                }
                if direction == Direction::Reply {
                    for gained in new.iter().filter(|value| !old.contains(value)) {
                        self.report(place, format!("a reply may now hold {}", text(gained)));
                    }
                }
            }
            (None, _, _) => {}
        }
    }

    fn fields(&mut self, place: &str, old: &Shape<'a>, new: &Shape<'a>, direction: Direction) {
        for (name, field) in &old.fields {
            let place = format!("{place}.{name}");
            match new.fields.get(name) {
                Some(kept) => self.schema(&place, field, kept, direction),
                None => self.report(&place, "is gone"),
            }
        }

        let (changed, what) = match direction {
            Direction::Request => (new.required.difference(&old.required), "is now required"),
            Direction::Reply => (old.required.difference(&new.required), "may now be absent"),
        };
        for name in changed.filter(|name| new.fields.contains_key(*name)) {
            self.report(&format!("{place}.{name}"), what);
        }
    }

    /// Reports each rule that would refuse a request that was valid.
    fn constraints(&mut self, place: &str, old: &Shape, new: &Shape) {
        const LOWER_BOUNDS: [&str; 4] = ["minimum", "exclusiveMinimum", "minItems", "minLength"];
        const UPPER_BOUNDS: [&str; 4] = ["maximum", "exclusiveMaximum", "maxItems", "maxLength"];

        let bound = |shape: &Shape, key, unbounded| shape.keyword(key).as_f64().unwrap_or(unbounded);
        let raised =
            LOWER_BOUNDS.into_iter().filter(|key| bound(new, key, f64::MIN) > bound(old, key, f64::MIN));
        let lowered =
            UPPER_BOUNDS.into_iter().filter(|key| bound(new, key, f64::MAX) < bound(old, key, f64::MAX));
        let added = ["multipleOf", "pattern"]
            .into_iter()
            .filter(|key| !new.keyword(key).is_null() && new.keyword(key) != old.keyword(key));
        for key in raised.chain(lowered).chain(added) {
            self.report(place, format!("{key} is now {}", new.keyword(key)));
        }

        let is_closed = |shape: &Shape| shape.keyword("additionalProperties") == false;
        if is_closed(new) && !is_closed(old) {
            self.report(place, "now refuses unknown fields");
        }
    }
}

/// A schema with its `$ref`s followed and its parts merged, so that two spellings of it compare equal.
#[derive(Default)]
struct Shape<'a> {
    /// The component that it refers to.
    name: Option<&'a str>,
    /// Its JSON types apart from `null`; none for a schema that allows anything.
    types: BTreeSet<&'a str>,
    nullable: bool,
    fields: BTreeMap<&'a str, &'a Value>,
    required: BTreeSet<&'a str>,
    keywords: BTreeMap<&'a str, &'a Value>,
}

impl<'a> Shape<'a> {
    fn of(schema: &'a Value, spec: &'a Value) -> Self {
        let mut shape = Shape::default();
        shape.merge(schema, spec);
        shape.nullable |= shape.types.is_empty();
        shape
    }

    fn merge(&mut self, schema: &'a Value, spec: &'a Value) {
        for (key, value) in entries(schema) {
            match key {
                "$ref" => {
                    let name = text(value).trim_start_matches("#/components/schemas/");
                    self.merge(component(spec, name), spec);
                    self.name = Some(name);
                }
                "allOf" | "oneOf" | "anyOf" => {
                    items(value).iter().for_each(|part| self.merge(part, spec));
                    // Only a component, or a component and `null`, goes by the component's name.
                    if items(value).iter().filter(|part| part["type"] != "null").count() > 1 {
                        self.name = None;
                    }
                }
                "type" => {
                    self.types.extend(value.as_str().into_iter().chain(items(value).iter().map(text)));
                    self.nullable |= self.types.remove("null");
                }
                "properties" => self.fields.extend(entries(value)),
                "required" => self.required.extend(items(value).iter().map(text)),
                _ => _ = self.keywords.insert(key, value),
            }
        }
    }

    fn keyword(&self, key: &str) -> &'a Value {
        self.keywords.get(key).unwrap_or(&&Value::Null)
    }

    /// Such as `string`, `integer (int32)` or `anything`.
    fn type_name(&self) -> String {
        let types = Vec::from_iter(self.types.iter().copied()).join(" or ");
        match self.keyword("format").as_str() {
            _ if types.is_empty() => "anything".to_owned(),
            Some(format) => format!("{types} ({format})"),
            None => types,
        }
    }
}

/// In OpenAPI, an empty alternative makes the credentials optional.
fn is_open_to_all(operation: &Value) -> bool {
    let alternatives = items(&operation["security"]);
    alternatives.is_empty() || alternatives.iter().any(|schemes| entries(schemes).next().is_none())
}

fn component<'a>(spec: &'a Value, name: &str) -> &'a Value {
    &spec["components"]["schemas"][name]
}

fn entries(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_else(|| panic!("{string} is not a string"))
}
