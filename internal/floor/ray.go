package floor

func (f *Function) ray(box Box, prec uint) Floor { return none }
