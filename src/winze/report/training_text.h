#pragma once

#include "winze/pipeline/cross_validation.h"
#include "winze/pipeline/train.h"
#include "winze/report/model_text.h"

// What train, evaluate, predict and show give.
namespace winze {

// What the model is, what it was trained on and what training measured, in a few lines.
std::string training_text(const Trained& trained);

std::string evaluation_text(const Evaluation& evaluation);
std::string evaluation_json(const Evaluation& evaluation);

std::string cross_validation_text(const CrossValidation& validation);

// `training_text` as JSON, with a decision list's rules and with any cross-validation.
std::string training_json(const Trained& trained, const std::optional<CrossValidation>& validation = {});

// "prediction", in the type that the labels had, then "probability_LABEL" for each class.
Table prediction_table(const TargetSpec& target, const Matrix& predictions);

}  // namespace winze
