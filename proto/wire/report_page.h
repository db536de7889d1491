/* How the library joins the pages of several programs. A page is a viewer that is the same for all programs, then
 * one element of data that runs to its end. The viewer shows as many such elements as follow it. */
#pragma once

/* The start of that element's tag, which is nowhere else in a page. Attributes may be added after it. */
#define TTG_REPORT_DATA_TAG "<script type=\"application/json\""
