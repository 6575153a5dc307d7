//! The trained weights, and their file.

use std::sync::LazyLock;

use outflank_compute::weights::{self, Reader};

use super::features::ROWS;
use super::filter::{FILTER_ROWS, Filter};
use super::network::{Dense, FIRST_UNITS, HEAD_UNITS, Head, Network};

/// The network's name in a weights file.
const NAME: &str = "backgammon";
/// In the order of [`Network::heads`].
const HEAD_NAMES: [&str; 2] = ["contact", "race"];

pub static EMBEDDED: LazyLock<Weights> = LazyLock::new(|| {
    Weights::read(include_bytes!("weights.bin")).expect("the embedded weights fit the network")
});

pub struct Weights {
    pub network: Network,
    pub filter: Filter,
}

impl Weights {
    pub fn read(file: &[u8]) -> Result<Weights, weights::Error> {
        Reader::read_file(file, NAME, |file| {
            let first = file.tensor("first", ROWS + 1)?;
            let heads = [read_head(file, HEAD_NAMES[0])?, read_head(file, HEAD_NAMES[1])?];
            let filter = Filter(file.tensor("filter", FILTER_ROWS)?);
            Ok(Weights { network: Network { first, heads }, filter })
        })
    }

    pub fn to_file(&self, provenance: &str) -> Vec<u8> {
        let mut file = weights::Writer::new(NAME, provenance);
        file.tensor("first", &self.network.first);
        for (name, head) in HEAD_NAMES.iter().zip(&self.network.heads) {
            file.tensor(&format!("{name}.second_biases"), &head.second_biases);
            file.tensor(&format!("{name}.second"), &head.second);
            file.tensor(&format!("{name}.third"), &head.third.0);
            file.tensor(&format!("{name}.output"), &head.output.0);
        }
        file.tensor("filter", &self.filter.0);
        file.finish()
    }
}

fn read_head(file: &mut Reader, name: &str) -> Result<Head, weights::Error> {
    let mut second_biases = [0.0; HEAD_UNITS];
    file.fill(&format!("{name}.second_biases"), &mut second_biases)?;
    Ok(Head {
        second_biases,
        second: file.tensor(&format!("{name}.second"), FIRST_UNITS / 2)?,
        third: Dense(file.tensor(&format!("{name}.third"), HEAD_UNITS + 1)?),
        output: Dense(file.tensor(&format!("{name}.output"), HEAD_UNITS + 1)?),
    })
}
