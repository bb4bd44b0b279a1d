//! The flags that come from the registry of methods, so that a new method brings its own.

use std::marker::PhantomData;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use leapcount_engine::{AUTO, Options};
use leapcount_methods::{Flag, MethodKind, estimate, methods};

/// Which methods a command offers.
pub(crate) trait Selection {
    fn includes(method: &MethodKind) -> bool;

    fn methods() -> impl Iterator<Item = MethodKind> {
        methods().into_iter().filter(Self::includes)
    }

    /// Each once, though several methods may share it.
    fn flags() -> Vec<&'static Flag> {
        let mut flags: Vec<&Flag> = Vec::new();
        for flag in Self::methods().flat_map(|method| method.flags) {
            if flags.iter().all(|earlier| earlier.name != flag.name) {
                flags.push(flag);
            }
        }
        flags
    }
}

#[derive(Debug)]
pub(crate) struct AnyMethod;

impl Selection for AnyMethod {
    fn includes(_: &MethodKind) -> bool {
        true
    }
}

#[derive(Debug)]
pub(crate) struct ExactMethods;

impl Selection for ExactMethods {
    fn includes(method: &MethodKind) -> bool {
        method.is_exact
    }
}

#[derive(Debug)]
pub(crate) struct PlannedMethods;

impl Selection for PlannedMethods {
    fn includes(method: &MethodKind) -> bool {
        method.has_plan
    }
}

#[derive(Debug)]
pub(crate) struct EstimateMethod;

impl Selection for EstimateMethod {
    fn includes(method: &MethodKind) -> bool {
        method.name == estimate::METHOD.name
    }
}

/// The values of `--method`.
pub(crate) fn method_names<Methods: Selection>() -> PossibleValuesParser {
    let auto = PossibleValue::new(AUTO).help("The fastest exact method for the puzzle");
    PossibleValuesParser::new([auto].into_iter().chain(Methods::methods().map(possible_value)))
}

fn possible_value(method: MethodKind) -> PossibleValue {
    PossibleValue::new(method.name).help(method.help)
}

/// The flags of some methods, with the values that they were given.
#[derive(Debug)]
pub(crate) struct MethodFlags<Methods> {
    values: Vec<(&'static str, String)>,
    methods: PhantomData<Methods>,
}

impl<Methods> MethodFlags<Methods> {
    pub(crate) fn options(&self) -> Options<'static> {
        self.added_to(Options::new())
    }

    pub(crate) fn added_to(&self, options: Options<'static>) -> Options<'static> {
        self.values.iter().fold(options, |options, (name, value)| options.setting(name, value))
    }
}

impl<Methods: Selection> Args for MethodFlags<Methods> {
    fn augment_args(command: Command) -> Command {
        command.args(Methods::flags().into_iter().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<Methods: Selection> FromArgMatches for MethodFlags<Methods> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let value = |flag: &Flag| Some((flag.name, matches.get_one::<String>(flag.name)?.clone()));
        Ok(Self { values: Methods::flags().into_iter().filter_map(value).collect(), methods: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

fn argument(flag: &'static Flag) -> Arg {
    let argument = Arg::new(flag.name)
        .long(flag.name)
        .value_name(flag.value_name)
        .help(flag.help)
        .default_value(flag.default);
    if flag.choices.is_empty() {
        return argument.value_parser(|text: &str| flag.parse(text).map(|_| text.to_owned()));
    }
    let choices = flag.choices.iter().map(|&(name, help)| PossibleValue::new(name).help(help));
    argument.value_parser(PossibleValuesParser::new(choices))
}
