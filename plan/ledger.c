#include "plan/ledger.h"

#include <stdlib.h>

void ttg_ledger_end_program(struct ttg_ledger *ledger)
{
    free(ledger->claims);
    free(ledger->history);
    ledger->claims = NULL;
    ledger->history = NULL;
    atomic_store(&ledger->touched, false);
}

void ttg_ledger_release(struct ttg_ledger *ledger)
{
    ttg_ledger_end_program(ledger);
    free(ledger->authors);
    ledger->authors = NULL;
    for (struct ttg_ledger_file *file; (file = ledger->files) != NULL; free(file))
        ledger->files = file->next;
}
