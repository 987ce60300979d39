/* Bitstreams for the iCE40. A layout is the router's text, in which every switch is off. */
#pragma once

#include "netlists/family.h"
#include "netlists/step.h"

extern const FamilyFlow ICE40_FLOW;

enum { ICE40_MAX_IMAGES = 4 };

#define ICE40_BITSTREAM "whole.bin"

/* GBytes: an image for each setting of the switches. The button of each boots the next, and that
 * of the last boots the first. */
GPtrArray *ice40_pack_images(const char *layout, const char *const *settings, Progress *progress,
                             GError **error);

/* The step's ICE40_BITSTREAM is for the flash: it holds the images (GBytes), and boots the first.
 */
ToolStep *ice40_pack_flash(const GPtrArray *images, Progress *progress, GError **error);
