package store

import "context"

// A Recipe is a named text of features, saved for a competition's runs to copy.
type Recipe struct {
	ID            int64  `json:"id"`
	CompetitionID int64  `json:"-"`
	Name          string `json:"name"`
	Text          string `json:"text"`
}

// Recipes lists a competition's recipes by name.
func (s *Store) Recipes(ctx context.Context, competition int64) (recipes []Recipe, err error) {
	if _, err := find[Competition](s.read(ctx).Select("id"), "competition", competition); err != nil {
		return nil, err
	}
	err = s.read(ctx).Where("competition_id = ?", competition).Order("name").Find(&recipes).Error
	return recipes, err
}

// SaveRecipe adds a recipe to its competition or, if it has an id, changes that one's name and text.
func (s *Store) SaveRecipe(ctx context.Context, recipe *Recipe) error {
	return s.write(ctx, func(tx *transaction) error {
		if recipe.ID != 0 {
			saved, err := find[Recipe](tx.DB, "recipe", recipe.ID)
			if err != nil {
				return err
			}
			recipe.CompetitionID = saved.CompetitionID
		}
		if _, err := find[Competition](tx.Select("id"), "competition", recipe.CompetitionID); err != nil {
			return err
		}
		return explainDuplicate(tx.Save(recipe).Error, "recipe", recipe.Name)
	})
}

// DeleteRecipe deletes a recipe. The runs that used it keep their copies.
func (s *Store) DeleteRecipe(ctx context.Context, id int64) error {
	return s.write(ctx, func(tx *transaction) error {
		recipe, err := find[Recipe](tx.DB, "recipe", id)
		if err != nil {
			return err
		}
		return tx.Delete(recipe).Error
	})
}

// FindInputs gives a run that will not be saved the files of the predictions that its parameters name.
func (s *Store) FindInputs(ctx context.Context, run *Run) error {
	return s.commit(ctx, func(tx *transaction) error { return tx.holdInputs(run) })
}
