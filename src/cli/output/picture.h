/* Pictures of a chart, made by running Graphviz's dot and apngasm. */
#ifndef FY_CLI_OUTPUT_PICTURE_H
#define FY_CLI_OUTPUT_PICTURE_H

#include "view/chart.h"

#include <stdio.h>

/* "dot", "svg", "png" or "pdf", by a file's extension; or NULL. */
const char *fy_picture_format(const char *name);

/* Writes the chart's last round in one of those formats or, if it kept every round, an animated PNG of them all. The
 * chart's budget also stops the programs. */
fy_status fy_write_picture(fy_chart *chart, const char *format, FILE *stream, fy_error *error);

#endif
