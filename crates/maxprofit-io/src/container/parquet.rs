use crate::{
    error::{Error, Result},
    open::{Context, Seekable},
    table::Table,
};
pub(crate) fn table<'a>(_: Box<dyn Seekable + 'a>, _: &Context) -> Result<Table<'a>> {
    Err(Error::new("parquet is not read yet"))
}
