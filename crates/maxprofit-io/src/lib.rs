//! Reads price files and trade lists, and writes results.
