/* The chip, and what the program has placed on it. */
#include "analysis/report/writer.h"
#include "chip/format.h"
#include "chip/timing.h"

enum { MAX_TENSORS = 1024 };

static void put_dram_node(struct ttg_writer *writer, const struct ttg_arch *arch, uint32_t node)
{
    ttg_put_open(writer, NULL, '{');
    ttg_put_xy(writer, "node", arch->dram_nodes[node].physical);
    ttg_put_open(writer, "banks", '[');
    for (uint32_t bank = 0; bank < arch->dram_banks; bank++)
        if (arch->dram_bank_node[0][bank] == node || arch->dram_bank_node[1][bank] == node)
            ttg_put_count(writer, NULL, bank);
    ttg_put_close(writer, ']');
    ttg_put_close(writer, '}');
}

static void put_chip(struct ttg_writer *writer, const struct ttg_chip *chip)
{
    const struct ttg_arch *arch = chip->arch;
    ttg_put_open(writer, "chip", '{');
    ttg_put_text(writer, "title", arch->title);
    ttg_put_real(writer, "ghz", arch->timing->clock_ghz);
    ttg_put_xy(writer, "torus", arch->torus);
    ttg_put_xy(writer, "grid", chip->grid);
    ttg_put_count(writer, "l1Bytes", arch->l1_bytes);
    ttg_put_count(writer, "firmwareBytes", arch->l1_first_free);
    ttg_put_open(writer, "dram", '[');
    for (uint32_t node = 0; node < arch->dram_node_count; node++)
        put_dram_node(writer, arch, node);
    ttg_put_close(writer, ']');
    ttg_put_close(writer, '}');
}

static void put_kernel(struct ttg_writer *writer, const struct ttg_kernel_plan *kernel)
{
    ttg_put_open(writer, NULL, '{');
    ttg_put_text(writer, "source", kernel->source);
    if (kernel->processor == TTG_COMPUTE) {
        ttg_put_count(writer, "phases", kernel->compute.phases);
        ttg_put_bool(writer, "fp32", kernel->compute.dst_format == TTG_DST_FLOAT32);
    } else {
        ttg_put_count(writer, "noc", kernel->noc);
    }
    ttg_put_close(writer, '}');
}

static void put_cb(struct ttg_writer *writer, uint32_t core, uint32_t index)
{
    const struct ttg_report *report = writer->report;
    const struct ttg_cb_config *cb = &report->plan->cores[core].cbs[index];
    ttg_put_open(writer, NULL, '{');
    ttg_put_count(writer, "index", index);
    ttg_put_count(writer, "address", cb->address);
    ttg_put_count(writer, "pages", cb->pages);
    ttg_put_count(writer, "pageBytes", cb->page_bytes);
    ttg_put_text(writer, "format", ttg_cb_format_info(cb->format)->name);
    ttg_put_bool(writer, "onTensor", cb->on_tensor);
    if (report->launched && ttg_core_runs(report->plan, core)) {
        const struct ttg_cb_block *block = &ttg_plan_core(report->plan, core).block->cbs[index];
        ttg_put_count(writer, "pushed", atomic_load(&block->pushed));
        ttg_put_count(writer, "popped", atomic_load(&block->popped));
    }
    ttg_put_close(writer, '}');
}

static void put_core(struct ttg_writer *writer, const struct ttg_plan *plan, uint32_t core)
{
    ttg_put_open(writer, NULL, '{');
    ttg_put_xy(writer, "node", ttg_core_physical(plan->chip, core));
    ttg_put_xy(writer, "address", ttg_core_virtual(plan->chip, core));
    ttg_put_open(writer, "kernels", '[');
    for (uint32_t processor = 0; processor < TTG_PROCESSORS; processor++)
        ttg_put_integer(writer, NULL, ttg_runs(plan, core, processor) ? plan->cores[core].kernels[processor] : -1);
    ttg_put_close(writer, ']');
    ttg_put_open(writer, "cbs", '[');
    for (uint32_t index = 0; index < plan->chip->arch->cbs; index++)
        if (plan->cores[core].cbs[index].pages != 0)
            put_cb(writer, core, index);
    ttg_put_close(writer, ']');
    ttg_put_close(writer, '}');
}

static void put_tensor(struct ttg_writer *writer, const struct ttg_chip *chip, const struct ttg_buffer *buffer)
{
    ttg_put_open(writer, NULL, '{');
    ttg_put_text(writer, "name", buffer->name);
    ttg_put_count(writer, "address", buffer->address);
    ttg_put_count(writer, "bytes", buffer->bank_bytes);
    ttg_put_open(writer, "cores", '[');
    for (uint32_t core = 0; core < chip->cores; core++)
        if (ttg_has_bank(&buffer->map, core))
            ttg_put_count(writer, NULL, core);
    ttg_put_close(writer, ']');
    ttg_put_close(writer, '}');
}

void ttg_put_layout(struct ttg_writer *writer)
{
    const struct ttg_plan *plan = writer->report->plan;
    put_chip(writer, plan->chip);
    ttg_put_open(writer, "kernels", '[');
    for (uint32_t kernel = 0; kernel < plan->kernel_count; kernel++)
        put_kernel(writer, &plan->kernels[kernel]);
    ttg_put_close(writer, ']');
    ttg_put_open(writer, "cores", '[');
    for (uint32_t core = 0; core < plan->chip->cores; core++)
        put_core(writer, plan, core);
    ttg_put_close(writer, ']');

    /* The lowest tensors are those that CBs can run into. */
    const struct ttg_buffers *tensors = &plan->memory->l1_buffers;
    uint32_t shown = tensors->count < MAX_TENSORS ? tensors->count : MAX_TENSORS;
    ttg_put_count(writer, "tensorsLeftOut", tensors->count - shown);
    ttg_put_open(writer, "tensors", '[');
    for (uint32_t i = 0; i < shown; i++)
        put_tensor(writer, plan->chip, tensors->items[i]);
    ttg_put_close(writer, ']');
}
