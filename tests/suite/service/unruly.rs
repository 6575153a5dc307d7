//! Bots that try to gain time, take it from others, or learn what they should not.
