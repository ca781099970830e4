use crate::{
    error::{Error, Result},
    open::Context,
    table::Table,
};
pub(crate) fn is_one(start: &[u8]) -> bool {
    matches!(start, [b'{' | b'[', ..])
}
pub(crate) fn table<'a>(_: Vec<u8>, _: &Context) -> Result<Table<'a>> {
    Err(Error::new("JSON is not read yet"))
}
