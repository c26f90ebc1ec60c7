#pragma once

// All that the command can do. Load an input with `load_model`, ask a question about it, and turn the answer into a
// report with `text_report` or `json_report`. Bad input throws `InputError`. Nothing here prints, handles a signal or
// replaces the allocator.

#include "analysis/debug/explain.hpp"
#include "report/json.hpp"
#include "report/model/check.hpp"
#include "report/text.hpp"
#include "workbench/behaviour.hpp"
#include "workbench/check.hpp"
#include "workbench/convert.hpp"
#include "workbench/explore.hpp"
#include "workbench/load/front_ends.hpp"
#include "workbench/output/page.hpp"
#include "workbench/program_search.hpp"
#include "workbench/resources.hpp"
#include "workbench/tests.hpp"
