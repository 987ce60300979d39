// What the floating-point units share. docs/fpu.md has their contract. In every module, EXPONENT
// and FRACTION are the widths of a format's fields, and exponents are biased.
package fpu_pkg;
  typedef struct packed {
    logic zero;
    logic infinite;
    logic nan;
    logic signals;  // It is a NaN, and not a quiet one.
  } class_t;

  // What the classes of the operands settle, whatever their digits. Of the first four, the first
  // that is set decides the result.
  typedef struct packed {
    logic makes_nan;
    logic passes_nan;
    logic infinite;
    logic zero;
    logic signalled;
    logic by_zero;
  } verdict_t;
endpackage
