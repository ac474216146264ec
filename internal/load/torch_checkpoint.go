package load

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A stateDict is a dict with a layer's weight in it, and the keys that lead to it.
type stateDict struct {
	path string
	dict any
}

// A dictSearch walks through what was saved.
type dictSearch struct {
	seen   map[any]bool
	found  []stateDict
	module string // the class of an object that has weights among its attributes
}

func holdsWeight(container any) bool {
	for key, value := range pyItems(container) {
		if _, role := splitTensorName(key); strings.HasPrefix(role, "weight") {
			o, isObject := value.(*pyObject)
			if v, plain := asView(value); plain && len(v.shape) >= 2 || !plain && isObject && strings.HasPrefix(o.class, "torch._") {
				return true
			}
		}
	}
	return false
}

// visit searches value. owner is the class of the outermost object that value is an attribute of, if any.
func (s *dictSearch) visit(value any, path []string, owner string) error {
	if !isPyContainer(value) || s.seen[value] {
		return nil
	}
	s.seen[value] = true
	if len(path) > maxPickleDepth || len(s.found) > maxLayers {
		return fmt.Errorf("it is past the limits of %d levels of nesting and %d state dicts; %s", maxPickleDepth, maxLayers, saveStateDict)
	}
	if holdsWeight(value) {
		if owner == "" {
			s.found = append(s.found, stateDict{strings.Join(path, "."), value})
		}
		s.module = cmp.Or(s.module, owner)
		return nil
	}
	for key, item := range pyItems(value) {
		if err := s.visit(item, append(path, key), owner); err != nil {
			return err
		}
	}
	if o, ok := value.(*pyObject); ok {
		return s.visit(o.state, append(path, ""), cmp.Or(owner, o.class))
	}
	return nil
}

// stateDicts finds the state dicts to use. Of several, layers picks by their keys,
// and the names of their tensors then start with those.
func (t *torchFile) stateDicts(layers []string) (dicts []stateDict, prefixed bool, err error) {
	s := dictSearch{seen: map[any]bool{}}
	if err := s.visit(t.root, nil, ""); err != nil {
		return nil, false, err
	}
	switch {
	case s.module != "" && !slices.ContainsFunc(s.found, func(d stateDict) bool { return strings.Contains(d.path, "state") }):
		return nil, false, fmt.Errorf("it holds a whole pickled module, %s, whose code is never run; %s", quote(s.module), saveStateDict)
	case len(s.found) == 0:
		return nil, false, t.noStateDict()
	case len(s.found) == 1:
		return s.found, false, nil
	}
	var paths, example []string
	for _, d := range s.found {
		paths = append(paths, quote(d.path))
		if slices.ContainsFunc(layers, func(name string) bool {
			return strings.HasPrefix(strings.ToLower(strings.TrimSpace(name))+".", strings.ToLower(d.path)+".")
		}) {
			dicts = append(dicts, d)
		}
	}
	if len(dicts) > 0 {
		return dicts, true, nil
	}
	for key := range pyItems(s.found[0].dict) {
		if name, role := splitTensorName(s.found[0].path + "." + key); role == "weight" && len(example) < maxLayers {
			example = append(example, name)
		}
	}
	return nil, false, fmt.Errorf("it holds %d state dicts: %s; name the layers to use, first to last, as in --layers %s",
		len(paths), list(paths), quote(strings.Join(example, ",")))
}

func (t *torchFile) noStateDict() error {
	text := "it holds no dict with a matrix named LAYER.weight"
	var keys []string
	for key := range pyItems(t.root) {
		if len(keys) < 12 {
			keys = append(keys, quote(key))
		}
	}
	if len(keys) > 0 {
		text += ", only " + list(keys)
	}
	if len(t.foreign) > 0 {
		text += ", and it names " + list(t.foreign) + ", but nothing in a pickle is run"
	}
	return errors.New(text + "; " + saveStateDict)
}

func (t *torchFile) weights(layers []string) (*weights, error) {
	dicts, prefixed, err := t.stateDicts(layers)
	if err != nil {
		return nil, err
	}
	w := &weights{layout: outIn}
	type start struct {
		storage storageKey
		offset  int
	}
	owners := map[start]string{}
	var paths, tied []string
	for _, d := range dicts {
		if d.path != "" {
			paths = append(paths, quote(d.path))
		}
		for name, value := range pyItems(d.dict) {
			if len(w.parameters) > 2*maxLayers {
				return nil, errTooManyTensors
			}
			_, role := splitTensorName(name)
			if prefixed {
				name = d.path + "." + name
			}
			v, plain := asView(value)
			switch {
			case !plain && (isPyContainer(value) || role == "weight" || role == "bias"):
				return nil, fmt.Errorf("entry %s of the state dict is %s, not a plain tensor; %s", quote(name), describePy(value), onlyDense)
			case !plain: // such as the epoch
				continue
			}
			if owner, shared := owners[start{v.storage, v.offset}]; shared {
				tied = append(tied, quote(name)+" with "+quote(owner))
			}
			owners[start{v.storage, v.offset}] = name
			w.parameters = append(w.parameters, t.parameter(name, v))
		}
	}
	if len(paths) > 0 {
		w.notes = append(w.notes, note(false, "the weights are those under "+list(paths)+"; the rest of the checkpoint is not used"))
	}
	if len(tied) > 0 {
		w.notes = append(w.notes, note(true, "tied tensors count as separate parameters, each with its own gradient: "+list(tied)))
	}
	if len(t.foreign) > 0 {
		w.notes = append(w.notes, note(false, "the pickle also names "+list(t.foreign)+"; nothing in it was run"))
	}
	return w, nil
}

func describePy(value any) string {
	switch o, isObject := value.(*pyObject); {
	case isObject:
		return "made by " + quote(o.class)
	case isPyContainer(value):
		return "a dict or a list"
	}
	return "a single value"
}
