// Prints, as JSON, the functions of the module in the working directory and their uses,
// according to go/types.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

type object = map[string]any

type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
	Module          struct{ Main bool }
}

var (
	fileSet = token.NewFileSet()
	root    = must(os.Getwd())
	checked = map[string]*types.Package{"unsafe": types.Unsafe}
	parsed  = map[string]*ast.File{}
	// Whether a method is an interface's, by its id.
	abstract = map[string]bool{}
	// The project's files, each with the first check that it was part of.
	infos = map[*ast.File]*types.Info{}
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func (p listed) Import(path string) (*types.Package, error) {
	if mapped, ok := p.ImportMap[path]; ok {
		path = mapped
	}
	if found := checked[path]; found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("cannot find package %q", path)
}

func (p listed) check() {
	info := &types.Info{
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	var files []*ast.File
	isNew := false
	for _, name := range p.GoFiles {
		path := filepath.Join(p.Dir, name)
		if parsed[path] == nil {
			parsed[path] = must(parser.ParseFile(fileSet, path, nil, parser.SkipObjectResolution))
			if p.Module.Main {
				infos[parsed[path]], isNew = info, true
			}
		}
		files = append(files, parsed[path])
	}
	config := types.Config{Importer: p, IgnoreFuncBodies: !isNew, Error: func(err error) {
		if isNew {
			log.Print(err)
		}
	}}
	path, _, _ := strings.Cut(p.ImportPath, " ")
	checked[p.ImportPath], _ = config.Check(path, fileSet, files, info)
}

func pathOf(at token.Pos) string {
	path, _ := filepath.Rel(root, fileSet.PositionFor(at, false).Filename)
	return filepath.ToSlash(path)
}

func idOf(function types.Object) string {
	if !function.Pos().IsValid() || strings.HasPrefix(pathOf(function.Pos()), "../") {
		return fmt.Sprint("library:", function.Pos())
	}
	return fmt.Sprint(function.Pos())
}

func placeOf(name *ast.Ident) object {
	line := fileSet.PositionFor(name.Pos(), false).Line
	return object{"path": pathOf(name.Pos()), "line": line, "name": name.Name}
}

// A package is checked again for its tests, which makes new types. So methods are compared as text.
func shapeOf(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Signature:
		return fmt.Sprint("func", shapeOf(t.Params()), t.Variadic(), shapeOf(t.Results()))
	case *types.Tuple:
		var parts []string
		for part := range t.Variables() {
			parts = append(parts, shapeOf(part.Type()))
		}
		return fmt.Sprint(parts)
	case *types.Pointer:
		return "*" + shapeOf(t.Elem())
	case *types.Slice:
		return "[]" + shapeOf(t.Elem())
	default:
		return strings.ReplaceAll(t.String(), "interface{}", "any")
	}
}

// The ids of a type's methods, by name and signature.
type methods map[string]string

func keyOf(method types.Object) string { return method.Id() + shapeOf(method.Type()) }

func methodsOf(t types.Type) methods {
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	found := methods{}
	for method := range types.NewMethodSet(t).Methods() {
		id := idOf(method.Obj())
		found[keyOf(method.Obj())] = id
		abstract[id] = interfaceOf(method.Obj().(*types.Func)) != nil
	}
	return found
}

// The methods that stand for one of an interface's, in the types that satisfy it.
func implementers(all []methods, face types.Type, method types.Object) []string {
	wanted, key, found := methodsOf(face), keyOf(method), []string{}
	for _, has := range all {
		satisfies := has[key] != "" && !abstract[has[key]]
		for other := range wanted {
			satisfies = satisfies && has[other] != ""
		}
		if satisfies {
			found = append(found, has[key])
		}
	}
	return found
}

// The interface that declares a method, if one does.
func interfaceOf(function *types.Func) types.Type {
	if receiver := function.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
		return receiver.Type()
	}
	return nil
}

func eachNode(visit func(ast.Node, *types.Info)) {
	for file, info := range infos {
		for node := range ast.Preorder(file) {
			visit(node, info)
		}
	}
}

func main() {
	list := exec.Command("go", "list", "-e", "-json", "-deps", "-test", "./...")
	list.Env, list.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	for decoder := json.NewDecoder(bytes.NewReader(must(list.Output()))); decoder.More(); {
		var p listed
		must(0, decoder.Decode(&p))
		if p.ImportPath != "unsafe" && !strings.HasSuffix(p.ImportPath, ".test") {
			p.check()
		}
	}

	var concrete []methods
	receivers := map[*ast.Ident]types.Type{}
	var bodies []*ast.BlockStmt
	eachNode(func(node ast.Node, info *types.Info) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			if named := info.Defs[node.Name]; named != nil && !types.IsInterface(named.Type()) {
				concrete = append(concrete, methodsOf(named.Type()))
			}
		case *ast.SelectorExpr:
			if selection := info.Selections[node]; selection != nil && types.IsInterface(selection.Recv()) {
				receivers[node.Sel] = selection.Recv()
			}
		case *ast.BlockStmt:
			bodies = append(bodies, node)
		}
	})

	var compiled []string
	var mentions []object
	functions := map[string]object{}
	overrides := map[string][]string{}
	eachNode(func(node ast.Node, info *types.Info) {
		if _, isFile := node.(*ast.File); isFile {
			compiled = append(compiled, pathOf(node.Pos()))
		}
		name, isName := node.(*ast.Ident)
		if !isName {
			return
		}
		defined, isDefinition := info.Defs[name]
		if function, ok := defined.(*types.Func); ok {
			entry := placeOf(name)
			// Nothing can name these.
			entry["isLocal"] = function.Signature().Recv() == nil && (name.Name == "init" || name.Name == "main")
			if face := interfaceOf(function); face != nil {
				for _, id := range implementers(concrete, face, function) {
					overrides[id] = append(overrides[id], idOf(function))
				}
				for _, body := range bodies {
					if body.Pos() < name.Pos() && name.Pos() < body.End() {
						entry["isLocal"] = true
					}
				}
			}
			functions[idOf(function)] = entry
		} else if function, ok := info.Uses[name].(*types.Func); ok {
			entry := placeOf(name)
			entry["targets"] = []string{idOf(function)}
			if face := interfaceOf(function); face != nil {
				if receivers[name] != nil {
					face = receivers[name]
				}
				entry["reaches"] = implementers(concrete, face, function)
			}
			mentions = append(mentions, entry)
		} else if !isDefinition && info.Uses[name] == nil {
			entry := placeOf(name)
			entry["targets"] = []string{}
			mentions = append(mentions, entry)
		}
	})

	var declared []object
	for id, entry := range functions {
		entry["id"], entry["overrides"] = id, append([]string{}, overrides[id]...)
		declared = append(declared, entry)
	}
	census := object{"compiled": compiled, "functions": declared, "mentions": mentions}
	must(0, json.NewEncoder(os.Stdout).Encode(census))
}
