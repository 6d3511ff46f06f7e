(extern_crate_declaration !alias) @extern-crate
