// The shim around a Verilated bench.sv. binhls carries this file as text, and compiles it together
// with each design. See bridge.h.
#include "bridge.h"

#include "Vbench.h"
#include "Vbench__Syms.h"

#include <cstdarg>
#include <stdexcept>

static thread_local std::string last_message;
static thread_local Pins *current_pins;

void bridge_charge(unsigned iterations, unsigned ports, unsigned recurrences, unsigned memory_order)
{
    current_pins->charged[CHARGE_ITERATIONS] += iterations;
    current_pins->charged[CHARGE_PORTS] += ports;
    current_pins->charged[CHARGE_RECURRENCES] += recurrences;
    current_pins->charged[CHARGE_MEMORY_ORDER] += memory_order;
}

int bridge_printf(const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    last_message = text;
    return length;
}

// A failed assertion prints where it is, and then stops.
void vl_stop(const char *, int, const char *)
{
    throw std::runtime_error(last_message);
}

void vl_fatal(const char *, int, const char *, const char *message)
{
    throw std::runtime_error(message);
}

struct Model {
    VerilatedContext context;
    std::unique_ptr<Vbench> top;
    std::unique_ptr<VerilatedVcdC> wave;
    std::string failure;
};

// The runtime works on the thread's current context, which may be that of a model long closed.
static void select_model(Model *model)
{
    Verilated::threadContextp(&model->context);
}

static Model *open_model(const char *wave, uint32_t state_seed)
{
    Model *model = new Model;
    model->context.threads(1);
    model->context.assertOn(false);
    model->context.randReset(state_seed ? 2 : 0);
    model->context.randSeed(static_cast<int>(state_seed % INT32_MAX) + 1);
    model->context.traceEverOn(wave != nullptr);
    model->top = std::make_unique<Vbench>(&model->context, "");
    model->top->clk_i = false;
    model->top->eval();
#if VM_TRACE
    model->wave = std::make_unique<VerilatedVcdC>();
    model->top->trace(model->wave.get(), INT32_MAX);
    model->wave->open(wave);
#endif
    return model;
}

static void drive(Vbench &top, const Pins &pins)
{
    top.rst_i = pins.in.reset;
    top.bus_valid_i = pins.in.bus_valid;
    top.bus_write_i = pins.in.bus_write;
    top.bus_address_i = pins.in.bus_address;
    top.bus_data_i = pins.in.bus_data;
    top.memory_ready_i = pins.in.memory_ready;
    top.response_valid_i = pins.in.response_valid;
    top.response_write_i = pins.in.response_write;
    top.response_refused_i = pins.in.response_refused;
    memcpy(top.response_data_i.data(), pins.in.response_data, sizeof pins.in.response_data);
}

static void sample(Vbench &top, Pins &pins)
{
    pins.out.busy = top.busy_o;
    pins.out.step = top.step_o;
    pins.out.bus_ready = top.bus_ready_o;
    pins.out.bus_data = top.bus_data_o;
    pins.out.request = top.memory_request_o;
    pins.out.write = top.memory_write_o;
    pins.out.sizes = top.memory_size_o;
    memcpy(pins.out.address, top.memory_address_o.data(), sizeof pins.out.address);
    memcpy(pins.out.data, top.memory_data_o.data(), sizeof pins.out.data);
}

static void set_clock(Model *model, bool level, uint64_t time)
{
    model->top->clk_i = level;
    model->top->eval();
    if (model->wave)
        model->wave->dump(time);
}

// In a wave, cycle n begins at time 10 n + 5.
static const char *run_cycle(Model *model, uint64_t cycle, Pins *pins)
{
    select_model(model);
    current_pins = pins;
    try {
        drive(*model->top, *pins);
        set_clock(model, true, 10 * cycle + 5);
        set_clock(model, false, 10 * cycle + 10);
        sample(*model->top, *pins);
        if (!pins->in.reset && !model->context.assertOn())
            model->context.assertOn(true);
        return nullptr;
    } catch (const std::runtime_error &error) {
        model->failure = error.what();
        return model->failure.c_str();
    }
}

static const void *state_of(const Model *model, size_t *size)
{
    *size = sizeof(Vbench__Syms);
    return model->top->rootp->vlSymsp;
}

static void close_model(Model *model)
{
    select_model(model);
    delete model;
}

extern "C" __attribute__((visibility("default")))
const Bridge binhls_bridge = {open_model, run_cycle, state_of, close_model};
