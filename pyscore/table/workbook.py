"""The columns of a spreadsheet."""

from pathlib import Path

from pyscore._files import reading
from pyscore.errors import listed, warn
from pyscore.table.columns import from_cells, label_of
from pyscore.table.layout import Sheet, as_saved, checked_rows, lay_out


def read_workbook(path: Path) -> Sheet:
    """The columns of the largest visible sheet, as the others are mostly covers and notes."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    with reading(path, CalamineError), path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in visible]
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        cells = sheet.to_python(skip_empty_area=False) if sheet.end else []
    rows = ((line, [label_of(cell).strip() for cell in row]) for line, row in enumerate(cells, 1))
    layout, body = lay_out(row for row in rows if any(row[1]))
    if not layout.mark and any(isinstance(cell, float) and cell % 1 for row in cells for cell in row):
        layout = layout._replace(mark=".")  # A cell that is stored as a number has only one reading.
    notes = layout.notes
    if others := [other.name for other in sheets if other.end and other is not sheet]:
        notes = [f"Read the largest sheet, {sheet.name!r}, and not {listed(others)}.", *notes]
        warn(notes[0])
    columns = list(zip(*checked_rows(body, layout), strict=True)) or [()] * len(layout.names)
    texts = [as_saved(from_cells(column), layout) for column in columns]
    return Sheet(layout.names, texts, notes)
