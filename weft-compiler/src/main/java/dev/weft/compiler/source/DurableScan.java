package dev.weft.compiler.source;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.EmptyStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.weft.compiler.model.DurableMethod;
import dev.weft.compiler.model.DurableMethod.Call;
import dev.weft.compiler.model.DurableMethod.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/** Checks one {@code @Durable} method, and gives each of its suspending calls a label and the variables in scope. */
public final class DurableScan extends ScopeScan {
    private final SuspendingMethods marks;
    private final List<Call> calls = new ArrayList<>();

    private DurableScan(JavacTask task, SuspendingMethods marks) {
        super(Trees.instance(task), new TypeNames(task.getElements(), task.getTypes()));
        this.marks = marks;
    }

    /** Empty if the method cannot be durable, which has then been reported. */
    public static Optional<DurableMethod> check(JavacTask task, SuspendingMethods marks, ExecutableElement method) {
        DurableScan scan = new DurableScan(task, marks);
        TypeElement owner = (TypeElement) Objects.requireNonNull(method.getEnclosingElement());
        TreePath path = scan.trees.getPath(method);
        String name = String.valueOf(attribute(method, "value", ""));
        int version = attribute(method, "version", 1) instanceof Integer given ? given : 1;
        if (!marks.suspends(method) || method.getModifiers().contains(Modifier.ABSTRACT)) {
            scan.report(path, "@Durable belongs on a @Suspends method that has a body");
            return Optional.empty();
        }
        if (version < 1) {
            scan.report(path, "The version of a @Durable method starts at 1, but this one is " + version);
        }
        if (name.isEmpty() && hasNumberedName(owner)) {
            scan.report(
                    path,
                    "A local or anonymous class has no lasting name, so give this method one: @Durable(\""
                            + method.getSimpleName() + "\")");
        }
        if (!method.getModifiers().contains(Modifier.STATIC)) {
            scan.slots.declare(owner, "this", scan.names.erasure(owner.asType()), true, null);
            scan.slots.assign(owner);
        }
        scan.scan(path, null);
        String byDefault = task.getElements().getBinaryName(owner) + "." + method.getSimpleName();
        return Optional.of(new DurableMethod(name.isEmpty() ? byDefault : name, version, scan.calls));
    }

    private static boolean hasNumberedName(TypeElement type) {
        return type.getNestingKind() == NestingKind.MEMBER
                ? hasNumberedName((TypeElement) Objects.requireNonNull(type.getEnclosingElement()))
                : type.getNestingKind() != NestingKind.TOP_LEVEL;
    }

    private static Object attribute(ExecutableElement method, String name, Object byDefault) {
        for (AnnotationMirror mirror : method.getAnnotationMirrors()) {
            if (mirror.getAnnotationType().asElement().toString().equals(DurableMethod.ANNOTATION)) {
                return mirror.getElementValues().entrySet().stream()
                        .filter(entry -> entry.getKey().getSimpleName().contentEquals(name))
                        .map(entry -> entry.getValue().getValue())
                        .findFirst()
                        .orElse(byDefault);
            }
        }
        return byDefault;
    }

    @Override
    public @Nullable Void visitMethodInvocation(MethodInvocationTree tree, @Nullable Void unused) {
        List<Variable> before = slots.variables();
        scan(tree.getMethodSelect(), null);
        scan(tree.getArguments(), null);
        if (!(element(tree) instanceof ExecutableElement callee) || !marks.suspends(callee)) {
            return null;
        }
        String method = callee.getSimpleName().toString();
        String literal = tree.getArguments().isEmpty()
                ? null
                : constant(tree.getArguments().get(0));
        String label = statementLabel().orElse(literal != null ? literal : method);
        if (isInFinally()) {
            report(getCurrentPath(), """
                    A @Durable method cannot suspend in finally, because what is to happen after the block has no name \
                    to be stored under. Make the call on each path:
                        try { ... } catch (Throwable e) { %1$s(...); throw e; }
                        done: %1$s(...);""".formatted(method));
        } else if (calls.stream().anyMatch(call -> call.label().equals(label))) {
            report(getCurrentPath(), """
                    Two calls in this @Durable method have the label "%s", so a stored frame could not say which it is \
                    suspended in. Label this statement:
                        again: %2$s(...);
                    or, before a declaration:
                        again: ; var x = %2$s(...);""".formatted(label, method));
        }
        calls.add(new Call(label, method, literal, names.descriptor(type(tree)), before, slots.variables()));
        return null;
    }

    private @Nullable String constant(ExpressionTree argument) {
        Object value = argument instanceof LiteralTree literal
                ? literal.getValue()
                : element(argument) instanceof VariableElement variable ? variable.getConstantValue() : null;
        return value instanceof String text ? text : null;
    }

    /** The label on the call's own statement, or on an empty one just before it. */
    private Optional<String> statementLabel() {
        TreePath path = getCurrentPath();
        while (!(path.getLeaf() instanceof StatementTree)) {
            path = path.getParentPath();
        }
        Tree parent = path.getParentPath().getLeaf();
        if (parent instanceof LabeledStatementTree labeled) {
            return Optional.of(labeled.getLabel().toString());
        }
        List<? extends StatementTree> siblings = parent instanceof BlockTree block
                ? block.getStatements()
                : parent instanceof CaseTree branch ? branch.getStatements() : null;
        int index = siblings == null ? 0 : siblings.indexOf(path.getLeaf());
        return siblings != null
                        && index > 0
                        && siblings.get(index - 1) instanceof LabeledStatementTree previous
                        && previous.getStatement() instanceof EmptyStatementTree
                ? Optional.of(previous.getLabel().toString())
                : Optional.empty();
    }

    private boolean isInFinally() {
        for (TreePath path = getCurrentPath(); !(path.getLeaf() instanceof MethodTree); path = path.getParentPath()) {
            if (path.getParentPath().getLeaf() instanceof TryTree attempt
                    && path.getLeaf().equals(attempt.getFinallyBlock())) {
                return true;
            }
        }
        return false;
    }

    private void report(TreePath path, String message) {
        trees.printMessage(Diagnostic.Kind.ERROR, message, path.getLeaf(), path.getCompilationUnit());
    }
}
