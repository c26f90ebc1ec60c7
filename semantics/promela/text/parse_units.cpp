#include <fmt/core.h>

#include <algorithm>

#include "semantics/promela/text/parser.hpp"

namespace graft::promela {

Parser::Parser(TokenCursor model) : in_(std::move(model)) {
    name_proctypes();
    declare_priorities();
    while (!in_.at_end()) {
        unit();
    }
    if (active_processes_ == 0) {
        throw InputError({in_.place().file}, "no process is active; write 'init' or 'active proctype'");
    }
    for (TokenCursor& deferred : claims_) {
        in_ = std::move(deferred);
        in_.at("trace") || in_.at("notrace") ? monitor() : claim();
    }
}

void Parser::add_atom(TokenCursor atom) {
    in_ = std::move(atom);
    const std::string name = in_.peek().text;
    const bool is_unknown = in_.at(Token::Kind::word) && find(name) == nullptr && !constants_.contains(name) &&
                            !proctype_named(name) && (in_.at(Token::Kind::end, 1) || in_.at("(", 1));
    std::optional<Expr>& result = program_.atoms.emplace_back();
    if (!is_unknown) {
        result = expression();
        if (!in_.at_end()) {
            in_.expected("an operator");
        }
        return;
    }
    for (ProctypeId proctype = 0; proctype < program_.proctypes.size() && !in_.at("(", 1); ++proctype) {
        if (labels_of(proctype).contains(name)) {
            result = {.kind = Expr::Kind::any_at_label, .proctype = proctype, .label = name, .place = in_.place()};
            program_.label_references.push_back(*result);
        }
    }
}

Program Parser::finish() && {
    check_references();
    if (needs_buffers_ && std::ranges::count(program_.channels, 0, &Channel::capacity) != 0) {
        throw InputError(
            needs_buffers_->place,
            fmt::format("as in Spin, '{}' cannot be combined with rendezvous channels", needs_buffers_->text));
    }
    return std::move(program_);
}

/// A proctype may be named before it is declared.
void Parser::name_proctypes() {
    for (std::size_t ahead = 0; !in_.at(Token::Kind::end, ahead); ++ahead) {
        const bool is_init =
            in_.at("init", ahead) && !in_.at("@", ahead + 1) && !in_.at(":", ahead + 1) && !in_.at("[", ahead + 1);
        const bool is_proctype = in_.at("proctype", ahead) || in_.at("D_proctype", ahead);
        if (is_init || (is_proctype && in_.at(Token::Kind::word, ahead + 1))) {
            const Token& name = in_.peek(is_init ? ahead : ahead + 1);
            if (!proctype_ids_.emplace(name.text, program_.proctypes.size()).second) {
                throw InputError(name.place, fmt::format("'{}' is declared twice", name.text));
            }
            program_.proctypes.push_back({.name = name.text, .place = name.place});
        }
    }
}

/// A process may set the priority of one that is declared later, so these variables come before all others.
void Parser::declare_priorities() {
    for (std::size_t ahead = 0; !in_.at(Token::Kind::end, ahead) && !needs_buffers_; ++ahead) {
        for (const std::string_view word : {"priority", "_priority", "get_priority", "set_priority"}) {
            needs_buffers_ = in_.at(word, ahead) ? in_.peek(ahead) : needs_buffers_;
        }
    }
    for (ProctypeId id = 0; needs_buffers_ && id < program_.proctypes.size(); ++id) {
        owner_ = id;
        Shape& priority = remote_scopes_[id]["_priority"] = {.name = "_priority", .place = needs_buffers_->place};
        add_variables(priority, "", {});
        program_.proctypes[id].priority = priority.variable;
    }
    owner_.reset();
}

std::optional<ProctypeId> Parser::proctype_named(const std::string& name) const {
    const auto found = proctype_ids_.find(name);
    return found == proctype_ids_.end() ? std::nullopt : std::optional(found->second);
}

void Parser::unit() {
    if (in_.accept(";")) {
        return;
    }
    if (in_.at("active") || in_.at("proctype") || in_.at("D_proctype") || in_.at("init")) {
        proctype();
    } else if (in_.accept("typedef")) {
        record_type();
    } else if (in_.accept("inline")) {
        inline_definition();
    } else if (in_.at("never") || in_.at("ltl") || in_.at("trace") || in_.at("notrace")) {
        // Claims may speak of what is declared after them.
        Tokens tokens{in_.take()};
        if (!in_.at("{")) {
            tokens.push_back(in_.at("_") ? in_.take() : expect_name());
        }
        const Tokens rest = take_braces();
        tokens.insert(tokens.end(), rest.begin(), rest.end());
        claims_.push_back(in_.inner(std::move(tokens)));
    } else if (at_declaration()) {
        declaration(nullptr);
    } else {
        in_.expected("a declaration, a proctype or a claim");
    }
}

void Parser::proctype() {
    const bool is_init = in_.at("init");
    std::int64_t active = is_init || in_.accept("active") ? 1 : 0;
    if (in_.accept("[")) {
        active = constant(0, most_alive, "the number of processes");
        in_.expect("]");
    }
    const bool is_deterministic = in_.accept("D_proctype");
    if (!is_init && !is_deterministic) {
        in_.expect("proctype");
    }
    const Token name = is_init ? in_.take() : expect_name();
    owner_ = proctype_named(name.text);
    if (!owner_) {
        in_.expected("'{'");
    }
    Proctype& declared = program_.proctypes[*owner_];
    declared.active = active;
    declared.is_deterministic = is_deterministic;
    declared.first_pid = std::exchange(active_processes_, active_processes_ + active);
    if (active_processes_ > most_alive) {
        throw InputError(name.place, fmt::format("more than {} processes are active", most_alive));
    }
    scopes_.push_back(remote_scopes_[*owner_]);
    if (!is_init) {
        in_.expect("(");
        while (!in_.accept(")")) {
            declaration(nullptr);
            static_cast<void>(in_.accept(";") || in_.accept(","));
        }
    }
    declared.parameters = declared.locals.size();
    if (declared.priority) {
        program_.variables[*declared.priority].initial = {optional_priority()};
    }
    if (in_.accept("provided")) {
        if (!in_.at("(")) {
            in_.expected("'('");
        }
        declared.provided = parenthesised();
    }
    body(declared);
    remote_scopes_[*owner_] = std::move(scopes_.back());
    scopes_.pop_back();
    owner_.reset();
}

Expr Parser::optional_priority() {
    const Place place = in_.place();
    if (!in_.accept("priority")) {
        return Expr::of_number(1, place);
    }
    const Expr priority = primary();
    if (priority.kind != Expr::Kind::number || priority.number < 0 || priority.number > Scalar().highest()) {
        throw InputError(place, "a priority must be a constant from 1 to 255");
    }
    return Expr::of_number(std::max<std::int64_t>(priority.number, 1), place);
}

void Parser::body(Proctype& proctype) {
    has_had_statement_ = false;
    in_.expect("{");
    proctype.body = sequence();
    proctype.closing_brace = in_.place();
    in_.expect("}");
}

void Parser::inline_definition() {
    const Token name = expect_name();
    require_new(name.text, name.place);
    Inline definition;
    in_.expect("(");
    while (!in_.accept(")")) {
        if (!definition.parameters.empty()) {
            in_.expect(",");
        }
        definition.parameters.push_back(expect_name().text);
    }
    definition.body = take_braces();
    inlines_.emplace(name.text, std::move(definition));
}

Tokens Parser::take_braces() {
    in_.expect("{");
    Tokens taken{in_.previous()};
    for (int open = 1; open > 0; in_.move_to(in_.position() + 1)) {
        if (in_.at_end()) {
            throw InputError(taken.front().place, "this '{' is not closed");
        }
        open += (in_.at("{") ? 1 : 0) - (in_.at("}") ? 1 : 0);
        taken.push_back(in_.peek());
    }
    return taken;
}

void Parser::claim() {
    const Token keyword = in_.take();
    const bool is_ltl = keyword.text == "ltl";
    const std::size_t number = is_ltl ? program_.ltl_blocks.size() : program_.never_claims.size();
    const std::string unnamed = is_ltl || number > 0 ? fmt::format("{}_{}", keyword.text, number) : "never";
    const std::string name = in_.at("{") ? unnamed : in_.take().text;
    if (std::ranges::count(program_.ltl_blocks, name, &LtlBlock::name) +
            std::ranges::count(program_.never_claims, name, &Proctype::name) >
        0) {
        throw InputError(keyword.place, fmt::format("there are two claims named '{}'", name));
    }
    in_claim_ = true;
    if (is_ltl) {
        in_.expect("{");
        in_formula_ = true;
        const std::size_t start = in_.position();
        Expr formula = expression();
        program_.ltl_blocks.push_back({name, in_.text_since(start), std::move(formula)});
        in_formula_ = false;
        in_.accept(";");
        in_.expect("}");
    } else {
        scopes_.emplace_back();
        body(program_.never_claims.emplace_back(Proctype{.name = name, .place = keyword.place}));
        scopes_.pop_back();
    }
    in_claim_ = false;
}

void Parser::monitor() {
    const Token keyword = in_.take();
    if (program_.monitor) {
        throw InputError(keyword.place, "a model has at most one 'trace' or 'notrace' block");
    }
    in_claim_ = in_monitor_ = true;
    body(program_.monitor.emplace(Proctype{.name = keyword.text, .place = keyword.place}));
    in_claim_ = in_monitor_ = false;
}

std::set<std::string> Parser::labels_of(ProctypeId proctype) const {
    std::set<std::string> labels;
    for_each_statement(program_.proctypes[proctype].body, [&](const Statement& statement) {
        for (const std::string& label : statement.labels) {
            labels.insert(as_written(label));
        }
    });
    return labels;
}

void Parser::check_references() const {
    std::vector<std::set<std::string>> labels;
    for (ProctypeId proctype = 0; proctype < program_.proctypes.size(); ++proctype) {
        labels.push_back(labels_of(proctype));
        for_each_statement(program_.proctypes[proctype].body, [&](const Statement& statement) {
            const Proctype& started = program_.proctypes[statement.proctype];
            std::size_t wanted = 0;
            for (std::size_t index = 0; statement.kind == Statement::Kind::run && index < started.parameters; ++index) {
                wanted += static_cast<std::size_t>(program_.variables[started.locals[index]].cells());
            }
            if (statement.kind == Statement::Kind::run && statement.values.size() != wanted) {
                const std::size_t implicit = started.priority ? 1 : 0;
                throw InputError(statement.place,
                                 fmt::format("the number of arguments is {}, but '{}' takes {}",
                                             statement.values.size() - implicit, started.name, wanted - implicit));
            }
        });
    }
    for (const Expr& use : program_.label_references) {
        if (const std::set<std::string>& known = labels[use.proctype]; !known.contains(use.label)) {
            const std::vector<std::string> candidates(known.begin(), known.end());
            throw InputError(use.place, fmt::format("'{}' has no label '{}'{}", program_.proctypes[use.proctype].name,
                                                    use.label, did_you_mean(use.label, candidates)));
        }
    }
}

}  // namespace graft::promela
