//! The methods that this program knows.

use std::sync::{PoisonError, RwLock};

use crate::{Flag, MethodKind, Unsupported, UnsupportedKind};

#[rustfmt::skip]
const BUILT_IN: &[MethodKind] = &[
    crate::dfs::METHOD,
    crate::frontier::METHOD,
    crate::estimate::METHOD,
    crate::bound::METHOD,
    crate::covers::METHOD,
    crate::loops::METHOD,
    crate::subsets::METHOD,
];

static ADDED: RwLock<Vec<MethodKind>> = RwLock::new(Vec::new());

/// Adds a method from outside this crate. Every process that handles its jobs must do so first.
/// A name that is taken is refused, since stored jobs rely on it. So is a flag that another
/// method has in another form; nor may a flag have the name of one of the commands' own.
pub fn register(method: MethodKind) -> Result<(), Unsupported> {
    let mut added = ADDED.write().unwrap_or_else(PoisonError::into_inner);
    if BUILT_IN.iter().chain(added.iter()).any(|known| known.name == method.name) {
        let text = format!("there is a method named {:?} already; give this one another name", method.name);
        return Err(Unsupported::new(UnsupportedKind::Setting, text));
    }
    let known_flags = || BUILT_IN.iter().chain(added.iter()).flat_map(|known| known.flags);
    let words = |flag: &Flag| (flag.help, flag.default, flag.choices);
    let clashes =
        |flag: &&Flag| known_flags().any(|known| known.name == flag.name && words(known) != words(flag));
    if let Some(flag) = method.flags.iter().find(clashes) {
        let text =
            format!("another method has a flag {:?}; share that one, or choose another name", flag.name);
        return Err(Unsupported::new(UnsupportedKind::Setting, text));
    }
    added.push(method);
    Ok(())
}

/// Every method, the built-in ones first.
pub fn methods() -> Vec<MethodKind> {
    [BUILT_IN, &ADDED.read().unwrap_or_else(PoisonError::into_inner)].concat()
}

/// The method of this name.
pub fn method_named(name: &str) -> Option<MethodKind> {
    methods().into_iter().find(|method| method.name == name)
}
