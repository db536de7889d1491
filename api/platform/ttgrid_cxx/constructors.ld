/* Keeps global constructors out of .init_array, for the entry of their own pass to run. */
SECTIONS
{
  .ttgrid_constructors : ALIGN(8)
  {
    HIDDEN(ttgrid_constructors_unpack = .);
    KEEP(*/unpack.o(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*/unpack.o(.init_array))
    HIDDEN(ttgrid_constructors_unpack_end = .);

    HIDDEN(ttgrid_constructors_math = .);
    KEEP(*/math.o(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*/math.o(.init_array))
    HIDDEN(ttgrid_constructors_math_end = .);

    HIDDEN(ttgrid_constructors_pack = .);
    KEEP(*/pack.o(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*/pack.o(.init_array))
    HIDDEN(ttgrid_constructors_pack_end = .);

    HIDDEN(ttgrid_constructors = .);
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*(.init_array))
    HIDDEN(ttgrid_constructors_end = .);
  }
}
INSERT BEFORE .data;
