// A plugin that keeps clang-tidy's checks to the files which LINT_FILES lists,
// one a line. They would otherwise spend three quarters of their time on LLVM's
// headers, only for the findings to be dropped.

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "llvm/ADT/StringExtras.h"

#include <cstdlib>

using namespace clang;

namespace {

class ScopeSetter final : public ASTConsumer {
  void HandleTranslationUnit(ASTContext &Context) override {
    const SourceManager &Sources = Context.getSourceManager();
    llvm::DenseSet<const FileEntry *> Own;
    for (const StringRef Path : llvm::split(std::getenv("LINT_FILES"), '\n'))
      if (auto File = Sources.getFileManager().getOptionalFileRef(Path))
        Own.insert(&File->getFileEntry());
    std::vector<Decl *> Scope;
    for (Decl *D : Context.getTranslationUnitDecl()->decls())
      if (Own.contains(Sources.getFileEntryForID(
              Sources.getFileID(Sources.getExpansionLoc(D->getLocation())))))
        Scope.push_back(D);
    Context.setTraversalScope(Scope);
  }
};

class OwnCodeAction final : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ScopeSetter>();
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<OwnCodeAction> Registration("own-code", "");

} // namespace
