/* Keeps global constructors out of .init_array, for ttk_entry to run. */
SECTIONS
{
  .ttgrid_constructors : ALIGN(8)
  {
    HIDDEN(ttgrid_constructors = .);
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*(.init_array))
    HIDDEN(ttgrid_constructors_end = .);
  }
}
INSERT BEFORE .data;
