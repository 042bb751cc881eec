#include "compiler/frontend/sycl/kernel_functions.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>

#include <optional>

namespace weft::frontend::sycl {
namespace {

using namespace clang;

template <class Kind>
Kind* find_in(const DeclContext* scope, StringRef name) {
  if (scope == nullptr) return nullptr;
  return scope->lookup(&scope->getParentASTContext().Idents.get(name)).find_first<Kind>();
}

/// Why some part of a kernel's function cannot go to a device.
struct Fault {
  enum class Kind : std::uint8_t { reference, long_double, not_copyable };

  Kind kind;
  QualType type;
};

class Checker {
 public:
  Checker(Sema& sema, ClassTemplateDecl* trait) : sema_(sema), trait_(trait) {}

  void check(QualType name, QualType function) {
    const CXXRecordDecl* record = function->getAsCXXRecordDecl();
    if (record == nullptr) return;
    const auto [first, is_new] = named_.try_emplace(name, record);
    if (is_new) return record->isLambda() ? check_captures(*record) : check_object(function);
    if (first->second == record) return;
    report(record->getLocation(),
           "two different kernels have the name %0. Give each its own, or "
           "none")
        << name;
    report(first->second->getLocation(), "the other is here", DiagnosticsEngine::Note);
  }

 private:
  DiagnosticBuilder report(SourceLocation place, StringRef text,
                           DiagnosticsEngine::Level level = DiagnosticsEngine::Error) {
    DiagnosticsEngine& engine = sema_.getDiagnostics();
    const auto kind = static_cast<DiagnosticIDs::Level>(level);
    return engine.Report(place, engine.getDiagnosticIDs()->getCustomDiagID(kind, text));
  }

  void check_captures(const CXXRecordDecl& lambda) {
    for (const auto [capture, field] : zip(lambda.captures(), lambda.fields())) {
      const SourceLocation place = capture.getLocation();
      if (capture.getCaptureKind() == LCK_This) {
        report(place,
               "a kernel cannot capture 'this'. Copy the members that it uses to local "
               "variables, or capture '*this'");
      } else if (capture.getCaptureKind() == LCK_ByRef) {
        report(place, "a kernel cannot capture %0 by reference. Capture it by copy")
            << capture.getCapturedVar();
      } else if (const std::optional<Fault> fault = find_fault(field->getType())) {
        const std::string name =
            capture.capturesVariable() ? capture.getCapturedVar()->getNameAsString() : "*this";
        explain(place, "a kernel cannot capture '" + name + "'", *fault);
      }
    }
  }

  void check_object(QualType function) {
    if (const std::optional<Fault> fault = find_fault(function)) {
      explain(function->getAsCXXRecordDecl()->getLocation(),
              "'" + function.getAsString(sema_.getPrintingPolicy()) + "' cannot be a kernel",
              *fault);
    }
  }

  void explain(SourceLocation place, const std::string& refusal, const Fault& fault) {
    constexpr std::array reasons = {
        "%0, since it holds a reference of type %1. Hold a copy, or a pointer to USM",
        "%0, since a device has no %1. Use a double",
        "%0, since %1 is not device copyable. Use an accessor or a pointer to USM, or specialise "
        "sycl::is_device_copyable if a copy of its bytes will do"};
    report(place, reasons[static_cast<std::size_t>(fault.kind)]) << refusal << fault.type;
  }

  std::optional<Fault> find_fault(QualType whole) {
    const QualType type = sema_.Context.getBaseElementType(whole).getUnqualifiedType();
    if (type->isReferenceType()) return Fault{Fault::Kind::reference, type};
    if (type->isSpecificBuiltinType(BuiltinType::LongDouble)) {
      return Fault{Fault::Kind::long_double, type};
    }
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record == nullptr || sound_.contains(record)) return std::nullopt;

    const bool is_trivial =
        !record->hasNonTrivialCopyConstructor() && record->hasTrivialDestructor();
    if (!is_trivial && is_declared_copyable(type, record->getLocation())) return std::nullopt;
    if (any_of(record->methods(), is_written_copy_or_destructor)) {
      return Fault{Fault::Kind::not_copyable, type};
    }
    for (const CXXBaseSpecifier& base : record->bases()) {
      if (const auto fault = find_fault(base.getType())) return fault;
    }
    for (const FieldDecl* field : record->fields()) {
      if (const auto fault = find_fault(field->getType())) return fault;
    }
    sound_.insert(record);
    return std::nullopt;
  }

  static bool is_written_copy_or_destructor(const CXXMethodDecl* method) {
    const auto* constructor = dyn_cast<CXXConstructorDecl>(method);
    return (isa<CXXDestructorDecl>(method) || (constructor && constructor->isCopyConstructor())) &&
           method->isUserProvided() && !method->isIneligibleOrNotSelected();
  }

  /// Evaluates `sycl::is_device_copyable<type>::value`.
  bool is_declared_copyable(QualType type, SourceLocation place) {
    if (trait_ == nullptr) return false;
    TemplateArgumentListInfo arguments(place, place);
    arguments.addArgument(sema_.getTrivialTemplateArgumentLoc(type, {}, place));
    const QualType answer =
        sema_.CheckTemplateIdType(ElaboratedTypeKeyword::None, TemplateName(trait_), place,
                                  arguments, nullptr, /*ForNestedNameSpecifier=*/false);
    if (answer.isNull() || !sema_.isCompleteType(place, answer)) return false;

    auto* value = dyn_cast_if_present<VarDecl>(member_of(*answer->getAsCXXRecordDecl(), "value"));
    if (value == nullptr) return false;
    const Expr* use = sema_.BuildDeclRefExpr(value, value->getType(), VK_LValue, place);
    bool is_so = false;
    return use->EvaluateAsBooleanCondition(is_so, sema_.Context) && is_so;
  }

  static NamedDecl* member_of(const CXXRecordDecl& record, StringRef name) {
    if (auto* own = find_in<NamedDecl>(&record, name)) return own->getUnderlyingDecl();
    for (const CXXBaseSpecifier& base : record.bases()) {
      if (NamedDecl* found = member_of(*base.getType()->getAsCXXRecordDecl(), name)) return found;
    }
    return nullptr;
  }

  Sema& sema_;
  ClassTemplateDecl* trait_;
  llvm::DenseMap<QualType, const CXXRecordDecl*> named_;
  llvm::DenseSet<const CXXRecordDecl*> sound_;
};

}  // namespace

void check_kernel_functions(Sema& sema) {
  const auto* space = find_in<NamespaceDecl>(sema.Context.getTranslationUnitDecl(), "sycl");
  const auto* enter =
      find_in<FunctionTemplateDecl>(find_in<NamespaceDecl>(space, "detail"), "enter");
  if (enter == nullptr) return;

  Checker checker(sema, find_in<ClassTemplateDecl>(space, "is_device_copyable"));
  for (const FunctionDecl* kernel : llvm::to_vector(enter->specializations())) {
    const TemplateArgumentList& types = *kernel->getTemplateSpecializationArgs();
    if (kernel->hasBody()) checker.check(types[0].getAsType(), types[1].getAsType());
  }
}

}  // namespace weft::frontend::sycl
