import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.tools.*;

/** Prints, as JSON, the methods of the files that it is given and their uses, according to javac. */
public class Census extends TreePathScanner<Void, Void> {
  private final JavacTask task;
  private final Trees trees;
  private final Map<Element, String> ids = new HashMap<>();
  private final List<String> functions = new ArrayList<>();
  private final List<String> mentions = new ArrayList<>();

  Census(JavacTask task) {
    this.task = task;
    this.trees = Trees.instance(task);
  }

  public static void main(String[] paths) throws Exception {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjects(paths);
    // A missing dependency must cost only the names that need it.
    var options = List.of("-proc:none", "--should-stop=ifError=FLOW");
    var task = (JavacTask) compiler.getTask(null, null, problem -> {}, options, null, files);
    var units = task.parse();
    task.analyze();
    var census = new Census(task);
    for (var unit : units) census.scan(unit, null);
    System.out.printf(
        "{\"compiled\":%s,\"functions\":%s,\"mentions\":%s}",
        quoted(List.of(paths)), census.functions, census.mentions);
  }

  private static String quoted(Collection<String> texts) {
    return texts.stream().map(text -> '"' + text + '"').collect(Collectors.joining(",", "[", "]"));
  }

  private String idsOf(Collection<? extends Element> elements) {
    return quoted(elements.stream().map(this::idOf).toList());
  }

  private String idOf(Element element) {
    return ids.computeIfAbsent(
        element, it -> (trees.getTree(it) == null ? "library:" : "") + ids.size());
  }

  private String placeOf(long position, Name name) {
    var unit = getCurrentPath().getCompilationUnit();
    var path = Path.of("").toAbsolutePath().relativize(Path.of(unit.getSourceFile().toUri()));
    return String.format(
        "\"path\":\"%s\",\"line\":%d,\"name\":\"%s\"",
        path, unit.getLineMap().getLineNumber(position), name);
  }

  private long endOf(Tree tree) {
    return trees.getSourcePositions().getEndPosition(getCurrentPath().getCompilationUnit(), tree);
  }

  private List<ExecutableElement> namesakes(Element type, Element method) {
    return ElementFilter.methodsIn(type.getEnclosedElements()).stream()
        .filter(other -> other != method && other.getSimpleName().equals(method.getSimpleName()))
        .toList();
  }

  private Stream<Element> lineageOf(TypeMirror type) {
    var bases = task.getTypes().directSupertypes(type).stream();
    return Stream.concat(
        Stream.of(task.getTypes().asElement(type)),
        bases.filter(base -> base.getKind() == TypeKind.DECLARED).flatMap(this::lineageOf));
  }

  /** What narrows the methods that a call can reach, as members of a JSON object. */
  private String receiverOf(Tree callee) {
    if (!(callee instanceof MemberSelectTree select)) return "";
    if (select.getExpression().toString().matches("(.*\\.)?super")) return "\"reaches\":[],";
    var type = trees.getTypeMirror(new TreePath(getCurrentPath(), select.getExpression()));
    if (type == null || type.getKind() != TypeKind.DECLARED) return "";
    return "\"receiver\":\"" + idOf(task.getTypes().asElement(type)) + "\",";
  }

  @Override
  public Void visitMethod(MethodTree tree, Void none) {
    if (tree.getReturnType() != null
        && trees.getElement(getCurrentPath()) instanceof ExecutableElement method) {
      var owner = (TypeElement) method.getEnclosingElement();
      var lineage = lineageOf(owner.asType()).toList();
      var overridden =
          lineage.stream()
              .flatMap(base -> namesakes(base, method).stream())
              .filter(other -> task.getElements().overrides(method, other, owner))
              .toList();
      boolean isLocal = false;
      for (Tree around : getCurrentPath()) {
        isLocal |= around instanceof BlockTree;
      }
      functions.add(
          String.format(
              "{%s,\"id\":\"%s\",\"overrides\":%s,\"lineage\":%s,\"overloads\":%s,\"isLocal\":%b}",
              placeOf(endOf(tree.getReturnType()), tree.getName()),
              idOf(method),
              idsOf(overridden),
              idsOf(lineage),
              idsOf(namesakes(owner, method)),
              isLocal));
    }
    return super.visitMethod(tree, none);
  }

  private void mention(Tree tree, Name name) {
    // What javac adds by itself, such as a call of super(), has no end.
    if (endOf(tree) < 0) return;
    Tree parent = getCurrentPath().getParentPath().getLeaf();
    Element target = trees.getElement(getCurrentPath());
    boolean isImport = parent instanceof ImportTree imported && imported.isStatic();
    boolean isCalled = tree instanceof MemberReferenceTree
        || parent instanceof MethodInvocationTree call && call.getMethodSelect() == tree;
    List<? extends Element> targets;
    if (target instanceof ExecutableElement) {
      targets = List.of(target);
    } else if (isImport || isCalled) {
      targets = List.of();
    } else {
      return;
    }
    mentions.add(
        String.format(
            "{%s,%s\"targets\":%s,\"isIndirect\":%b}",
            placeOf(endOf(tree), name), receiverOf(tree), idsOf(targets), isImport));
  }

  @Override
  public Void visitIdentifier(IdentifierTree tree, Void none) {
    mention(tree, tree.getName());
    return null;
  }

  @Override
  public Void visitMemberSelect(MemberSelectTree tree, Void none) {
    mention(tree, tree.getIdentifier());
    return super.visitMemberSelect(tree, none);
  }

  @Override
  public Void visitMemberReference(MemberReferenceTree tree, Void none) {
    mention(tree, tree.getName());
    return super.visitMemberReference(tree, none);
  }
}
