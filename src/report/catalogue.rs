//! The processors, registers and layouts that this crate knows.

use std::io::{self, Write};
use std::{format, string::ToString, vec::Vec};

use serde_json::json;

use super::UsageError;
use super::json::json_line;
use crate::dump::{Cell, Families};
use crate::layout::Layout;
use crate::text::joined;
use crate::{Family, Processor, Register};

/// A listing of processors and registers or, once either is chosen, of layouts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Catalogue {
    processor: Option<Processor>,
    register: Option<Register>,
}

impl Catalogue {
    /// The listing for `processor`, narrowed by `names`, each a processor or a register.
    ///
    /// # Errors
    /// If a name is neither, or the processor lacks the register.
    pub fn new(
        processor: Option<Processor>,
        names: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Self, UsageError> {
        let mut catalogue = Self { processor, register: None };
        for name in names {
            let name = name.as_ref();
            match (name.parse(), name.parse()) {
                (Ok(register), _) if catalogue.register.is_none() => {
                    catalogue.register = Some(register)
                }
                (_, Ok(processor)) if catalogue.processor.is_none() => {
                    catalogue.processor = Some(processor)
                }
                (Err(register), Err(processor)) => {
                    return Err(UsageError(format!("`{name}`: {register}. Or {processor}")));
                }
                _ => {
                    return Err(UsageError(format!(
                        "`{name}`: give at most one processor and one register"
                    )));
                }
            }
        }
        if let Self { processor: Some(processor), register: Some(register) } = catalogue
            && !processor.has(register)
        {
            let choices = joined(processor.family().registers(), ", ");
            return Err(UsageError(format!(
                "{processor} has no register {register}; choose from {choices}"
            )));
        }
        Ok(catalogue)
    }

    /// The chosen layouts, each once.
    fn layouts(self) -> Vec<&'static Layout> {
        let families = Family::ALL
            .iter()
            .filter(|&&family| self.processor.is_none_or(|chosen| chosen.family() == family));
        let mut layouts = Vec::new();
        for &layout in families.flat_map(|family| family.layouts()) {
            if self.register.is_none_or(|chosen| chosen == layout.register())
                && !layouts.contains(&layout)
            {
                layouts.push(layout);
            }
        }
        layouts
    }

    /// Writes the listing for people.
    ///
    /// # Errors
    /// If `output` fails.
    pub fn write_text(self, mut output: impl Write) -> io::Result<()> {
        if self == Self::default() {
            return write_overview(output);
        }
        for layout in self.layouts() {
            let register = layout.register();
            let id = register.id().map_or("a message".to_string(), |id| format!("id {id}"));
            writeln!(
                output,
                "{register} ({id}), as {} on {}",
                layout.name(),
                joined(users(layout), ", ")
            )?;
            let width = layout.fields().iter().map(|field| field.name().len()).max().unwrap_or(0);
            for field in layout.fields() {
                writeln!(
                    output,
                    "  {:width$}  {:>5}  {}",
                    field.name(),
                    field.bits().to_string(),
                    field.meaning()
                )?;
            }
            writeln!(output)?;
        }
        Ok(())
    }

    /// Writes a line of JSON for each processor or, once something is chosen, for each layout.
    ///
    /// # Errors
    /// If `output` fails.
    pub fn write_json(self, mut output: impl Write) -> io::Result<()> {
        let describe_processor = |processor: &Processor| {
            let registers: Vec<_> = processor.family().registers().collect();
            json!({
                "processor": processor, "family": processor.family(), "aliases": processor.aliases(),
                "products": processor.products(), "cu_key_bound": processor.cu_key_bound(), "registers": registers,
            })
        };
        let describe_layout = |layout: &'static Layout| {
            let fields = layout.fields().iter().map(|field| {
                json!({"name": field.name(), "offset": field.bits().offset(), "width": field.bits().width(), "meaning": field.meaning()})
            });
            json!({
                "register": layout.register(), "id": layout.register().id(), "layout": layout.name(),
                "families": users(layout).collect::<Vec<_>>(), "fields": fields.collect::<Vec<_>>(),
            })
        };
        if self == Self::default() {
            Processor::ALL
                .iter()
                .try_for_each(|processor| json_line(&mut output, &describe_processor(processor)))
        } else {
            self.layouts()
                .into_iter()
                .try_for_each(|layout| json_line(&mut output, &describe_layout(layout)))
        }
    }
}

fn users(layout: &'static Layout) -> impl Iterator<Item = Family> + Clone {
    Family::ALL.iter().copied().filter(move |family| family.layouts().contains(&layout))
}

fn write_overview(mut output: impl Write) -> io::Result<()> {
    writeln!(output, "{:17}{:9}{:>9}  Also known as", "Processor", "Family", "CU keys")?;
    for processor in Processor::ALL {
        let others = joined(processor.aliases().iter().chain(processor.products()), " ");
        let row = format!(
            "{processor:17}{:9}{:>9}  {others}",
            processor.family(),
            processor.cu_key_bound()
        );
        writeln!(output, "{}", row.trim_end())?;
    }
    writeln!(output, "\n{:16}{:>3}  {:20}Holds", "Register", "Id", "Families")?;
    for &register in Register::ALL {
        let id = register.id().map_or("-".to_string(), |id| id.to_string());
        let families = Families::having_all(Cell::from(register).bit()).to_string();
        writeln!(output, "{register:16}{id:>3}  {families:20}{}", register.purpose())?;
    }
    writeln!(
        output,
        "\nFor layouts, name a processor, a register or both: hwreg list gfx1100 HW_ID1"
    )
}
