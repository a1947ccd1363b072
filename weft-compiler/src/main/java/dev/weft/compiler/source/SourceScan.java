package dev.weft.compiler.source;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LineMap;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.PatternTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import dev.weft.compiler.model.AnnotationNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * One pass over an attributed top-level class. It reports each misuse as a javac error, and finds the classes to weave.
 * The trees may hold javac's own errors, so any symbol or type may be missing.
 */
public final class SourceScan extends TreePathScanner<@Nullable Void, @Nullable Void> {
    private static final Set<String> WOVEN_THOUGH_PLAIN =
            Set.of(AnnotationNames.ROOT, AnnotationNames.DEEP, AnnotationNames.BLOCKING, AnnotationNames.PREEMPTIBLE);

    private final Trees trees;
    private final SuspendingMethods marks;
    private final CallRules calls;
    private final DeclarationRules declarations;
    private final CompilationUnitTree unit;
    private final Deque<SourceClass> enclosing = new ArrayDeque<>();
    private final List<SourceClass> found = new ArrayList<>();

    private SourceScan(JavacTask task, Trees trees, SuspendingMethods marks, CompilationUnitTree unit) {
        this.trees = trees;
        this.marks = marks;
        this.calls = new CallRules(trees, marks, new JdkCalls(trees, task.getElements()));
        this.declarations = new DeclarationRules(task.getTypes(), marks);
        this.unit = unit;
    }

    /** Checks one top-level class of a file, and returns it with every class inside it. */
    public static List<SourceClass> check(
            JavacTask task, Trees trees, SuspendingMethods marks, CompilationUnitTree unit, TypeElement topLevel) {
        SourceScan scan = new SourceScan(task, trees, marks, unit);
        for (Tree declaration : unit.getTypeDecls()) {
            TreePath path = new TreePath(new TreePath(unit), declaration);
            if (declaration instanceof ClassTree && topLevel.equals(trees.getElement(path))) {
                scan.scan(path, null);
            }
        }
        return scan.found;
    }

    @Override
    public @Nullable Void visitClass(ClassTree tree, @Nullable Void unused) {
        if (!(trees.getElement(getCurrentPath()) instanceof TypeElement type)) {
            return null;
        }
        enclosing.push(new SourceClass(type));
        found.add(enclosing.element());
        if (!marks.suspendingMethods(type).isEmpty()) {
            note(tree); // Inheriting is enough: javac may add a bridge or an accessor.
            report(tree, declarations.checkInheritance(type));
        }
        scan(tree.getMembers(), null);
        for (Tree call : enclosing.pop().iterators.ambiguous()) {
            report(call, Optional.of(IteratorLines.AMBIGUOUS));
        }
        return null;
    }

    @Override
    public @Nullable Void visitMethod(MethodTree tree, @Nullable Void unused) {
        if (trees.getElement(getCurrentPath()) instanceof ExecutableElement method) {
            if (marks.suspends(method)) {
                note(tree);
                report(tree, declarations.checkMethod(method));
            } else if (SuspendingMethods.hasAny(method, WOVEN_THOUGH_PLAIN)) {
                note(tree);
            }
        }
        return scan(tree.getBody(), null);
    }

    @Override
    public @Nullable Void visitLambdaExpression(LambdaExpressionTree tree, @Nullable Void unused) {
        if (marks.isSuspendingFunction(trees.getTypeMirror(getCurrentPath()))) {
            note(tree);
        }
        return scan(tree.getBody(), null);
    }

    @Override
    public @Nullable Void visitMemberReference(MemberReferenceTree tree, @Nullable Void unused) {
        if (marks.isSuspendingFunction(trees.getTypeMirror(getCurrentPath()))) {
            note(tree);
        } else if (trees.getElement(getCurrentPath()) instanceof ExecutableElement callee && marks.suspends(callee)) {
            report(tree, calls.checkReference(getCurrentPath(), SuspendingMethods.display(callee)));
        }
        return super.visitMemberReference(tree, null);
    }

    @Override
    public @Nullable Void visitMethodInvocation(MethodInvocationTree tree, @Nullable Void unused) {
        if (trees.getElement(getCurrentPath()) instanceof ExecutableElement callee) {
            if (marks.concernsPlainCallers(callee)) {
                note(tree);
            }
            if (marks.suspends(callee)) {
                checkCall(getCurrentPath(), SuspendingMethods.display(callee));
            }
            if (callee.getSimpleName().contentEquals("iterator")) {
                noteIfStored(tree);
            }
        }
        return super.visitMethodInvocation(tree, null);
    }

    private void noteIfStored(MethodInvocationTree iterator) {
        Tree user = getCurrentPath().getParentPath().getLeaf();
        if (user instanceof VariableTree || user instanceof AssignmentTree) {
            boolean wouldBeClosed = iterator.getMethodSelect() instanceof MemberSelectTree select
                    && select.getExpression() instanceof MethodInvocationTree source
                    && isGenerator(source);
            enclosing.element().iterators.addByHand(iterator, lastLine(iterator), wouldBeClosed);
        }
    }

    private boolean isGenerator(Tree expression) {
        return SuspendingMethods.isGenerator(trees.getTypeMirror(new TreePath(getCurrentPath(), expression)));
    }

    @Override
    public @Nullable Void visitTry(TryTree tree, @Nullable Void unused) {
        for (Tree resource : tree.getResources()) {
            checkImpliedCall(resource, "close", "try");
        }
        return super.visitTry(tree, null);
    }

    @Override
    public @Nullable Void visitEnhancedForLoop(EnhancedForLoopTree tree, @Nullable Void unused) {
        checkImpliedCall(tree.getExpression(), "iterator", "loop");
        enclosing.element().iterators.addForEach(firstLine(tree), lastLine(tree.getExpression()));
        if (isGenerator(tree.getExpression())) {
            note(tree);
        }
        return super.visitEnhancedForLoop(tree, null);
    }

    /** Record patterns are newer than the API that this is compiled against, so they have no visit method here. */
    @Override
    public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
        if (tree instanceof PatternTree
                && PatternBindings.isRecordPattern(tree)
                && trees.getTypeMirror(new TreePath(getCurrentPath(), tree)) instanceof DeclaredType type
                && type.asElement() instanceof TypeElement record) {
            for (Element component : record.getRecordComponents()) {
                checkImpliedCall(tree, component.getSimpleName().toString(), "pattern");
            }
        }
        return super.scan(tree, null);
    }

    private void checkImpliedCall(Tree receiver, String name, String statement) {
        TreePath path = new TreePath(getCurrentPath(), receiver);
        for (ExecutableElement method : marks.suspendingMembers(trees.getTypeMirror(path))) {
            if (method.getSimpleName().contentEquals(name)
                    && method.getParameters().isEmpty()) {
                checkCall(path, SuspendingMethods.display(method) + ", which this " + statement + " calls,");
                return;
            }
        }
    }

    private void checkCall(TreePath call, String callee) {
        if (enclosing.element().needsWeaving()) {
            note(call.getLeaf());
        }
        report(call.getLeaf(), calls.checkCall(call, callee));
    }

    private void note(Tree tree) {
        enclosing.element().note(tree, firstLine(tree), Math.max(firstLine(tree), lastLine(tree)));
    }

    private int firstLine(Tree tree) {
        return lineAt(trees.getSourcePositions().getStartPosition(unit, tree));
    }

    private int lastLine(Tree tree) {
        return lineAt(trees.getSourcePositions().getEndPosition(unit, tree));
    }

    /** javac keeps no line map under -g:none, and then the class file has no lines either. */
    private int lineAt(long position) {
        LineMap lines = unit.getLineMap();
        return lines == null ? -1 : (int) lines.getLineNumber(Math.max(0, position));
    }

    private void report(Tree tree, Optional<String> problem) {
        problem.ifPresent(message -> trees.printMessage(Diagnostic.Kind.ERROR, message, tree, unit));
    }
}
