/* lumenfit: vessel networks from 3-D angiograms. This header includes all the others. */
#ifndef LUMENFIT_H
#define LUMENFIT_H

#include <lumenfit/compare.h>
#include <lumenfit/export.h>
#include <lumenfit/extractor.h>
#include <lumenfit/mask.h>
#include <lumenfit/measure.h>
#include <lumenfit/phantom.h>
#include <lumenfit/projection.h>
#include <lumenfit/straighten.h>
#include <lumenfit/surface.h>

#endif
