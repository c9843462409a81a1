/* Well-formed constants and attributes of every kind, for the generator and the mutator. */
#ifndef CVET_FORGE_SAMPLES_H
#define CVET_FORGE_SAMPLES_H

#include "forge/choice.h"
#include "forge/model.h"

/* A dynamic one uses bootstrap method 0, and a Dynamic is a String. */
uint16_t cvet_sample_constant(cvet_model *model, cvet_choices *choices, cvet_tag tag);

/* Adds the attribute, whether or not it belongs there. Code and StackMapTable are minimal. */
void cvet_add_sample_attribute(cvet_model *model, cvet_model_attributes *attributes,
                               cvet_attribute_kind kind);

#endif
