//! What a server refuses by default, and what a roster may not make it do.
