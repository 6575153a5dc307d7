//! The flags that follow from the catalog.

use clap::CommandFactory;
use outflank_engines::catalog;
use serde_json::Value;

use super::Command;
use crate::http::spec;

/// A setting shares its namespace with the requests' own fields and the command's own flags.
#[test]
fn no_setting_has_the_name_of_a_flag_or_a_field() {
    Command::command().debug_assert();

    let spec: Value = serde_json::from_str(spec::json()).unwrap();
    let schemas = &spec["components"]["schemas"];
    for setting in catalog::settings() {
        for name in ["State", "RefereeRequest", "TournamentRequest"] {
            let description = format!("{}.", catalog::describe_setting(setting.name));
            assert_eq!(schemas[name]["properties"][setting.name]["description"], description);
        }
    }
}
