use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

/// What an isolate parsed lately, so that its objects share one copy. Wasm memory never shrinks,
/// so only the last `N` are kept.
pub struct Recent<T, const N: usize>(RefCell<VecDeque<(String, Rc<T>)>>);

impl<T, const N: usize> Default for Recent<T, N> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T, const N: usize> Recent<T, N> {
    pub fn get_or<E>(&self, key: &str, make: impl FnOnce() -> Result<T, E>) -> Result<Rc<T>, E> {
        if let Some((_, found)) = self.0.borrow().iter().find(|(known, _)| known == key) {
            return Ok(found.clone());
        }
        let made = Rc::new(make()?);
        let mut kept = self.0.borrow_mut();
        kept.push_front((key.to_owned(), made.clone()));
        kept.truncate(N);
        Ok(made)
    }
}
