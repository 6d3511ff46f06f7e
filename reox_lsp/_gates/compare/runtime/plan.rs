//! What the search was asked to do: a file of lines, each a key and its values.

pub struct Plan {
    pub programs: Vec<String>,
    pub folder: String,
    pub target: u64,
    /// Every part that may run. The others have outside effects, or exist on one side only.
    pub allowed: Vec<u64>,
    /// Parts that use the same statics as the target, and parts that show those statics.
    pub peers: Vec<u64>,
    pub statics: Vec<u64>,
    /// The probes that the search should go on looking for, old and new.
    pub wanted: [Vec<u64>; 2],
    pub numbers: Vec<u64>,
    pub floats: Vec<u64>,
    pub words: Vec<Vec<u64>>,
    /// The crate's types whose `Debug` is written by hand, and may leave things out.
    pub vague_types: Vec<String>,
    pub prints: bool,
    pub keeps_state: bool,
    /// Whether a model wrote the inputs.
    pub is_given: bool,
    /// With none, there is no search: one call is described.
    pub effort: u64,
}

static mut PLAN: *const Plan = std::ptr::null();

pub fn plan() -> &'static Plan {
    unsafe { &*PLAN }
}

pub fn load() {
    let text = std::fs::read_to_string(std::env::var("REOX_PLAN").unwrap()).unwrap();
    let one = |key: &str| numbers(values(&text, key)[0]);
    let mut words = Vec::new();
    for word in values(&text, "word") {
        words.push(numbers(word));
    }
    let plan = Plan {
        programs: texts(&text, "program"),
        vague_types: texts(&text, "vague-type"),
        folder: String::from(values(&text, "folder")[0]),
        target: one("target")[0],
        allowed: one("allowed"),
        peers: one("peers"),
        statics: one("statics"),
        wanted: [one("wanted-old"), one("wanted-new")],
        numbers: one("numbers"),
        floats: one("floats"),
        words,
        prints: one("prints")[0] == 1,
        keeps_state: one("keeps-state")[0] == 1,
        is_given: one("is-given")[0] == 1,
        effort: one("effort")[0],
    };
    unsafe { PLAN = Box::into_raw(Box::new(plan)) }
}

fn values<'a>(text: &'a str, key: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    for line in text.split('\n') {
        let bytes = line.as_bytes();
        if bytes.starts_with(key.as_bytes()) && bytes[key.len()] == b' ' {
            found.push(&line[key.len() + 1..]);
        }
    }
    found
}

fn texts(text: &str, key: &str) -> Vec<String> {
    let mut found = Vec::new();
    for value in values(text, key) {
        found.push(String::from(value));
    }
    found
}

fn numbers(line: &str) -> Vec<u64> {
    let mut found = Vec::new();
    for word in line.split(' ') {
        if let Ok(number) = word.parse() {
            found.push(number);
        }
    }
    found
}
