package dev.weft.compiler.source;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.weft.compiler.model.JdkMethods;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;

/** Recognises the calls of the JDK to which a lambda or method reference that suspends may be passed. */
final class JdkCalls {
    private static final Set<String> PARALLEL = Set.of("parallel", "parallelStream");

    /** The terminals that run nothing, but hand the stream's elements out later. */
    private static final Set<String> LAZY_TERMINALS = Set.of("iterator", "spliterator");

    private final Trees trees;
    private final Elements elements;

    JdkCalls(Trees trees, Elements elements) {
        this.trees = trees;
        this.elements = elements;
    }

    /** The call that a function is written as an argument of, whatever it calls. */
    Optional<TreePath> callTaking(TreePath function) {
        TreePath argument = outermost(function);
        TreePath call = argument.getParentPath();
        return call.getLeaf() instanceof MethodInvocationTree tree
                        && tree.getArguments().contains(argument.getLeaf())
                ? Optional.of(call)
                : Optional.empty();
    }

    /** The same, if that call is one whose function may suspend. */
    Optional<TreePath> hostOf(TreePath function) {
        boolean isOfJdk = typeOf(function).startsWith("java.");
        return callTaking(function).filter(call -> isOfJdk && takesSuspendingFunction(call));
    }

    private boolean takesSuspendingFunction(TreePath call) {
        if (!(trees.getElement(call) instanceof ExecutableElement callee)) {
            return false;
        }
        return isStreamOperation(call)
                ? JdkMethods.takesStreamFunction(nameOf(call))
                : JdkMethods.FAMILIES.stream()
                        .anyMatch(family -> family.methods().contains(nameOf(call))
                                && isOrOverrides(callee, elements.getTypeElement(family.type())));
    }

    private boolean isOrOverrides(ExecutableElement callee, TypeElement type) {
        return ElementFilter.methodsIn(type.getEnclosedElements()).stream()
                .anyMatch(method ->
                        method.equals(callee) || elements.overrides(callee, method, SuspendingMethods.owner(callee)));
    }

    /** What is wrong with the pipeline that a call is part of, as the rest of a sentence; empty if it is in none. */
    Optional<String> checkPipeline(TreePath call) {
        if (!isStreamOperation(call)) {
            return Optional.empty();
        }
        TreePath last = call;
        while (isStream(last) && nextOperation(last).isPresent()) {
            last = nextOperation(last).get();
        }
        if (isParallel(last)) {
            return Optional.of("but this stream is parallel, so its functions run on threads that are not the task's."
                    + " Make it sequential; to make the calls at once, start a task for each element with Scope.async");
        }
        if (isStream(last) ? !isResultOfFlatMap(last) : LAZY_TERMINALS.contains(nameOf(last))) {
            return Optional.of("but this stream leaves the expression, so its functions would run later, in other code."
                    + " End it here with a terminal operation such as toList(), or use a Source");
        }
        return Optional.empty();
    }

    /** The last of {@code parallel} and {@code sequential} decides for the whole pipeline. */
    private boolean isParallel(TreePath last) {
        TreePath call = last;
        while (!PARALLEL.contains(nameOf(call))) {
            if (!isStreamOperation(call)
                    || nameOf(call).equals("sequential")
                    || !(((MethodInvocationTree) call.getLeaf()).getMethodSelect()
                            instanceof MemberSelectTree select)) {
                return false;
            }
            ExpressionTree receiver = select.getExpression();
            while (receiver instanceof ParenthesizedTree parentheses) {
                receiver = parentheses.getExpression();
            }
            if (!(receiver instanceof MethodInvocationTree)) {
                return false;
            }
            call = new TreePath(call, receiver);
        }
        return true;
    }

    private Optional<TreePath> nextOperation(TreePath stream) {
        TreePath select = outermost(stream).getParentPath();
        return Optional.of(select.getParentPath())
                .filter(call -> select.getLeaf() instanceof MemberSelectTree
                        && call.getLeaf() instanceof MethodInvocationTree
                        && isStreamOperation(call));
    }

    private boolean isResultOfFlatMap(TreePath stream) {
        TreePath lambda = outermost(stream).getParentPath();
        if (lambda.getLeaf() instanceof ReturnTree) {
            while (!CallRules.isBody(lambda.getLeaf())) {
                lambda = lambda.getParentPath();
            }
        }
        return lambda.getLeaf() instanceof LambdaExpressionTree
                && hostOf(lambda)
                        .filter(host -> isStreamOperation(host) && JdkMethods.flattens(nameOf(host)))
                        .isPresent();
    }

    private boolean isStreamOperation(TreePath call) {
        return JdkMethods.STREAMS.contains(ownerOf(call));
    }

    private boolean isStream(TreePath expression) {
        return JdkMethods.STREAMS.contains(typeOf(expression));
    }

    /** The qualified name of the type that declares the method which a call names, or nothing if that is unknown. */
    String ownerOf(TreePath call) {
        return trees.getElement(call) instanceof ExecutableElement callee
                ? SuspendingMethods.owner(callee).getQualifiedName().toString()
                : "";
    }

    String nameOf(TreePath call) {
        return trees.getElement(call) instanceof ExecutableElement callee
                ? callee.getSimpleName().toString()
                : "";
    }

    /** The qualified name of an expression's class or interface, or nothing if it has no single one. */
    String typeOf(TreePath expression) {
        return trees.getTypeMirror(expression) instanceof DeclaredType declared
                        && declared.asElement() instanceof TypeElement type
                ? type.getQualifiedName().toString()
                : "";
    }

    /** An expression with the parentheses and casts around it. */
    private static TreePath outermost(TreePath expression) {
        Tree.Kind around = expression.getParentPath().getLeaf().getKind();
        return around == Tree.Kind.PARENTHESIZED || around == Tree.Kind.TYPE_CAST
                ? outermost(expression.getParentPath())
                : expression;
    }
}
