#include "api/boundary.hpp"
#include "compiler/builder.hpp"

using namespace attacca;
using namespace attacca::api;

struct attacca_builder : Builder {};

attacca_result attacca_builder_create(attacca_builder** builder) {
    clear_outputs(builder);
    return guarded({{"builder", builder}}, [&] {
        *builder = new attacca_builder{};
        return Result<>{};
    });
}

void attacca_builder_free(attacca_builder* builder) { delete builder; }

attacca_result attacca_builder_add_stem(attacca_builder* builder, const char* segment, const char* stem,
                                        const char* path, int32_t required) {
    return guarded({{"builder", builder}, {"segment", segment}, {"stem", stem}, {"path", path}}, [&] {
        builder->add_stem(segment, stem, path, required != 0);
        return Result<>{};
    });
}

attacca_result attacca_builder_add_state(attacca_builder* builder, const char* name, const char* play) {
    return guarded({{"builder", builder}, {"name", name}}, [&] {
        builder->add_state(name, text_or_empty(play));
        return Result<>{};
    });
}

attacca_result attacca_builder_add_parameter(attacca_builder* builder, const char* name, double low, double high,
                                             double initial) {
    return guarded({{"builder", builder}, {"name", name}}, [&] {
        builder->add_parameter(name, low, high, initial);
        return Result<>{};
    });
}

attacca_result attacca_builder_add_layer(attacca_builder* builder, const attacca_layer_spec* layer) {
    return guarded({{"builder", builder}, {"layer", layer}}, [&] {
        return read_sized(layer).and_then([&](const attacca_layer_spec& spec) -> Result<> {
            if (spec.stem == nullptr) return fail("'stem' is null", Fault::bad_argument);
            builder->add_layer({text_or_empty(spec.id), spec.stem, spec.gain_db, text_or_empty(spec.state),
                                text_or_empty(spec.parameter), spec.low, spec.high, text_or_empty(spec.tag),
                                text_or_empty(spec.group)});
            return {};
        });
    });
}

attacca_result attacca_builder_add_expectation(attacca_builder* builder, const char* id,
                                               const attacca_situation* situation, attacca_names active,
                                               attacca_names removed) {
    return guarded({{"builder", builder}, {"id", id}, {"situation", situation}}, [&]() -> Result<> {
        const auto named = named_situation(situation);
        const auto on = strings_of(active);
        const auto off = strings_of(removed);
        if (!named) return pass_on(named);
        if (!on || !off) return pass_on(on ? off : on);
        builder->add_expectation({id, named->state, named->settings, named->tags, *on, *off});
        return {};
    });
}

attacca_result attacca_builder_add_toml(attacca_builder* builder, const char* toml) {
    return guarded({{"builder", builder}, {"toml", toml}}, [&] { return builder->merge(toml); });
}

attacca_result attacca_builder_add_default_arrangement(attacca_builder* builder, const char* folder,
                                                       const char* ending) {
    return guarded({{"builder", builder}, {"folder", folder}, {"ending", ending}}, [&] {
        builder->add_default_arrangement(folder, ending);
        return Result<>{};
    });
}

attacca_result attacca_builder_text(const attacca_builder* builder, char** text) {
    clear_outputs(text);
    return guarded({{"builder", builder}, {"text", text}}, [&] { return hand_over(builder->text(), text); });
}

attacca_result attacca_builder_build(const attacca_builder* builder, const attacca_files* files, attacca_score** score,
                                     const attacca_report** report) {
    clear_outputs(score, report);
    return guarded({{"builder", builder}, {"score", score}}, [&] {
        return opener_for(files).and_then([&](const OpenFile& open) {
            return load_score({.path = "arrangement", .text = builder->text(), .streams = may_stream(files)}, open,
                              score, report);
        });
    });
}
