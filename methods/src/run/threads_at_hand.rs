//! Lets a task start on fewer threads than its crew has, and go on with more as they become free.

use std::cell::RefCell;
use std::num::NonZeroUsize;

type CountThreads = Box<dyn Fn() -> NonZeroUsize>;

thread_local!(static AT_HAND: RefCell<Option<CountThreads>> = const { RefCell::new(None) });

/// Each time that the work calls on a crew, `count` says how many threads it may use at most.
pub fn with_threads_at_hand<T>(count: impl Fn() -> NonZeroUsize + 'static, work: impl FnOnce() -> T) -> T {
    let outer = AT_HAND.replace(Some(Box::new(count)));
    let result = work();
    AT_HAND.set(outer);
    result
}

pub(super) fn threads_at_hand() -> NonZeroUsize {
    AT_HAND.with_borrow(|count| count.as_ref().map_or(NonZeroUsize::MAX, |count| count()))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::collections::HashSet;
    use std::rc::Rc;
    use std::sync::Mutex;
    use std::sync::atomic::AtomicBool;
    use std::thread;
    use std::time::{Duration, Instant};

    use super::*;
    use crate::Crew;

    #[test]
    fn a_crew_grows_with_the_threads_at_hand() {
        let never = AtomicBool::new(false);
        let crew = Crew::new(NonZeroUsize::new(4).unwrap(), &never);
        let threads_used = |at_once: usize| {
            let (seen, deadline) = (Mutex::new(HashSet::new()), Instant::now() + Duration::from_secs(20));
            crew.map(vec![(); 12], |()| {
                seen.lock().unwrap().insert(thread::current().id());
                thread::sleep(Duration::from_millis(2));
                while seen.lock().unwrap().len() < at_once && Instant::now() < deadline {
                    thread::sleep(Duration::from_millis(2));
                }
            });
            seen.into_inner().unwrap().len()
        };
        let at_hand = Rc::new(Cell::new(1));
        let seen = at_hand.clone();
        let used = with_threads_at_hand(
            move || NonZeroUsize::new(seen.get()).unwrap(),
            || {
                [1, 3, 9].map(|threads| {
                    at_hand.set(threads);
                    threads_used(threads.min(4))
                })
            },
        );
        assert_eq!(used, [1, 3, 4]);
        assert_eq!(threads_at_hand(), NonZeroUsize::MAX);
    }
}
