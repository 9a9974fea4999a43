fn main() {
    // Both are embedded, so a new file must rebuild the crate.
    println!("cargo::rerun-if-changed=migrations");
    println!("cargo::rerun-if-changed=src/web/assets");
}
